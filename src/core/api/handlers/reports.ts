import type { AccessLevel } from '../../access/projects/access.js';
import { chooseProject } from '../../access/projects/access.js';
import { listed, offsetOf } from '../../platform/store/paging.js';
import { expireAcceptances } from '../../results/findings/acceptances.js';
import { idsInProject } from '../../results/findings/queries.js';
import { harOfScan } from '../../results/har/har.js';
import { reportAsDownload, sourcesIn } from '../../results/reports/download.js';
import { draftOf, editDraft } from '../../results/reports/draft.js';
import { withChanges } from '../../results/reports/draft-changes.js';
import { keepReport, listKeptReports, readKeptReport } from '../../results/reports/kept.js';
import { filesOfScan } from '../../results/reports/scan-files.js';
import { engagementLog } from '../../results/scans/engagement-log.js';
import { loadPlan } from '../../results/scans/lifecycle.js';
import { chooseScan, getScanEntry } from '../../results/scans/list.js';
import { buildProjectReport } from '../../results/scans/project-report.js';
import { buildReport, withheldBy, writesSentBy } from '../../results/scans/report.js';
import { buildRetestReport } from '../../results/scans/retest-report.js';
import { groupWrites } from '../../results/scans/sent-writes.js';
import { siteTreeOf } from '../../results/site-tree/site-tree.js';
import { rateReport } from '../../scanner/analysis/analyse.js';
import { findingRowSchema } from '../../shared/contracts/api/index.js';
import { analysisOf, type Report } from '../../shared/contracts/report.js';
import { originalUrlOf } from '../../shared/contracts/writes.js';
import { NotFoundError } from '../../shared/support/errors.js';
import { truncate } from '../../shared/support/text.js';
import type { Handlers, UserContext } from '../context.js';

export const handlers: Handlers<'reports'> = {
  getResults: resultsOf,
  getDirectResults: resultsOf,

  async getScanOverview(context, wanted) {
    const report = await resultsOf(context, wanted);
    const rated = analysisOf(report) ?? rateReport(report);
    return {
      ...report,
      findings: report.findings.map((finding) => findingRowSchema.parse(finding)),
      cleanup: groupWrites(report.cleanup),
      risk: rated
        ? { risk_level: rated.risk_level, overall_risk_score: rated.overall_risk_score, caveat: rated.caveat }
        : null,
    };
  },

  async getSiteTree(context, wanted) {
    const report = await resultsOf(context, wanted);
    if (report.scan.kind === 'import')
      throw new NotFoundError(`${report.scan.id} is an import, which does not say what was tested.`);
    return siteTreeOf(report);
  },

  listWithheld: async (context, { id }) => ({
    withheld: await withheldBy(context.store.db, await readable(context, id)),
  }),

  async listSentWrites(context, { id, method, url, ...paging }) {
    const all = await writesSentBy(context.store.db, await readable(context, id));
    const wanted = all.filter(
      (write) =>
        (method === undefined || write.method === method) &&
        (url === undefined || originalUrlOf(write) === url),
    );
    const start = offsetOf(paging);
    return { writes: wanted.slice(start, start + paging.limit), total: wanted.length, ...paging };
  },

  async diffScans(context, { id, from: given }) {
    const { diffScans, scanBefore } = await import('../../results/scans/diff.js');
    const { db } = context.store;
    const to = await readable(context, id);
    const from = given === undefined ? await scanBefore(db, to) : await readable(context, given);
    return { from, to, findings: await diffScans(db, from, to) };
  },

  getEngagementLog: async (context, { id }) => ({
    entries: await engagementLog(context.store.db, await readable(context, id)),
  }),

  getScanHar: async (context, { id }) => harOfScan(context.store.db, await readable(context, id)),

  listScanFiles: async (context, { id }) => ({ files: [...(await filesOf(context, id)).keys()] }),

  async getScanFile(context, { id, name }) {
    const read = (await filesOf(context, id)).get(name);
    if (!read) throw new NotFoundError(`The scan has no file "${truncate(name, 60)}".`);
    return read();
  },

  getProjectReport: async (context, wanted) => (await reportOf(context, wanted, 'read')).report,

  async getRetestReport({ store: { db }, actor }, { project, findings, scans }) {
    const { id } = await chooseProject(db, actor, project, 'read');
    const scanIds = await Promise.all(
      scans.map((scan) => chooseScan(db, actor, { id: scan, project: id }, 'read')),
    );
    await expireAcceptances(db);
    return buildRetestReport(db, id, await idsInProject(db, id, findings), scanIds);
  },

  downloadReport: async (context, { format, ...wanted }) =>
    reportAsDownload(context.store.db, (await reportOf(context, wanted, 'read')).report, format),

  async getDraft({ store: { db }, actor }, { scan_id: id, project }) {
    if (id === undefined) return draftOf(db, (await chooseProject(db, actor, project, 'read')).id);
    return draftOf(
      db,
      (await getScanEntry(db, await chooseScan(db, actor, { id, project }, 'read'))).project_id,
    );
  },

  editDraft: async ({ store: { db }, actor }, { project, ...changes }) =>
    editDraft(db, actor, await chooseProject(db, actor, project, 'change'), changes),

  async previewDraft(context, { scan_id, project, ...changes }) {
    const { db } = context.store;
    const { projectId, report } = await reportOf(context, { scan_id, project }, 'read');
    const draft = await withChanges(await draftOf(db, projectId), changes, context.actor.name);
    return (await import('../../results/reports/preview.js')).previewOf(sourcesIn(db), report, draft);
  },

  async listDraftFindings(context, { scan_id, project, search, ...paging }) {
    const { outlineOf } = await import('../../results/reports/preview.js');
    const { projectId, report } = await reportOf(context, { scan_id, project }, 'read');
    const all = await outlineOf(report, await draftOf(context.store.db, projectId), search);
    const start = offsetOf(paging);
    return { entries: all.slice(start, start + paging.limit), total: all.length, ...paging };
  },

  generateReport: async (context, { format, ...wanted }) =>
    keepReport(context.store.db, context.actor, { ...(await reportOf(context, wanted, 'change')), format }),

  listReports: async ({ store: { db }, actor }, { project, ...paging }) =>
    listed(
      'reports',
      await listKeptReports(db, (await chooseProject(db, actor, project, 'read')).id, paging),
    ),

  getStoredReport: ({ store, actor }, { id }) => readKeptReport(store, actor, id),
};

function readable({ store, actor }: UserContext, id: string): Promise<string> {
  return chooseScan(store.db, actor, { id }, 'read');
}

async function resultsOf(context: UserContext, { id }: { id: string }): Promise<Report> {
  return buildReport(context.store.db, await readable(context, id));
}

async function reportOf(
  { store: { db }, actor }: UserContext,
  { scan_id, project, all }: { scan_id?: string; project?: string; all?: boolean },
  need: AccessLevel,
): Promise<{ projectId: string; report: Report }> {
  if (scan_id === undefined) {
    const chosen = await chooseProject(db, actor, project, need);
    return { projectId: chosen.id, report: await buildProjectReport(db, chosen, all) };
  }
  const scan = await getScanEntry(db, await chooseScan(db, actor, { id: scan_id, project }, need));
  return { projectId: scan.project_id, report: await buildReport(db, scan.id) };
}

async function filesOf(context: UserContext, id: string): ReturnType<typeof filesOfScan> {
  const { store, actor } = context;
  const scan = await getScanEntry(store.db, await readable(context, id));
  // A scan's input files, such as a HAR file, may hold its user's credentials.
  const isOwn = scan.kind !== 'import' && (await loadPlan(store, scan.id)).createdBy === actor.id;
  return filesOfScan(store, scan.id, isOwn);
}
