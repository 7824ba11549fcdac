import { audit } from '../../access/accounts/audit.js';
import { countAction } from '../../access/accounts/rate-limits.js';
import { chooseProject } from '../../access/projects/access.js';
import { listed } from '../../platform/store/paging.js';
import { withAssets } from '../../results/findings/assets.js';
import { readAttachment, type Upload } from '../../results/findings/attachments.js';
import { chooseFinding, chooseFindings } from '../../results/findings/choose.js';
import { idsToTriage, listFindings, pageOfFindings } from '../../results/findings/list.js';
import { addManualFinding } from '../../results/findings/manual.js';
import {
  getFindingDetail,
  getFindingInScan,
  getFindings,
  lastScansOf,
  sourcesIn,
} from '../../results/findings/queries.js';
import { triage } from '../../results/findings/triage.js';
import { chooseScan, getScanEntry } from '../../results/scans/list.js';
import { NOTHING_TO_RETEST, outcomeOfRetest } from '../../results/scans/retest-outcome.js';
import type { RetestRequest } from '../../results/scans/start-retest.js';
import { watchScan } from '../../results/scans/watch.js';
import { POC_OUTCOMES } from '../../shared/contracts/api/index.js';
import { ParapetError } from '../../shared/support/errors.js';
import { pluck } from '../../shared/support/objects.js';
import { plural } from '../../shared/support/text.js';
import { type Handlers, requesterOf, type UserContext } from '../context.js';

export const handlers: Handlers<'findings'> = {
  async listFindings({ store: { db }, actor }, { project, ...filter }) {
    const chosen = await chooseProject(db, actor, project, 'read');
    // Taking in the hosts of a large import takes seconds, which a plain list does not wait for.
    if (filter.full_text || filter.asset_id)
      await (await import('../../features/assets/sync.js')).syncAssets(db, chosen.id);
    const page = await pageOfFindings(db, chosen, filter);
    return listed('findings', filter.full_text ? { ...page, items: await withAssets(db, page.items) } : page);
  },

  async listRecentFindings({ store: { db }, actor }, { project, limit }) {
    const chosen = await chooseProject(db, actor, project, 'read');
    const findings = await listFindings(db, chosen, { sort: 'first_seen_at', order: 'desc', limit });
    const scanIds = await lastScansOf(db, pluck(findings, 'id'));
    return {
      findings: findings.map((finding) => ({ ...finding, scan_id: scanIds.get(finding.id) ?? null })),
    };
  },

  listFindingSources: async ({ store: { db }, actor }, { project }) => ({
    sources: await sourcesIn(db, (await chooseProject(db, actor, project, 'read')).id),
  }),

  async getFinding({ store: { db }, actor }, { id, project, scan }) {
    if (scan !== undefined) {
      return getFindingInScan(
        db,
        id,
        await getScanEntry(db, await chooseScan(db, actor, { id: scan }, 'read')),
      );
    }
    const [chosen] = await chooseFindings(db, actor, [id], project);
    return getFindingDetail(db, chosen?.id ?? id);
  },

  async assessFinding({ store: { db }, actor }, { id }) {
    const { assessFinding } = await import('../../features/statistics/assess-finding.js');
    return assessFinding(db, await chooseFinding(db, actor, id));
  },

  async addFinding({ store: { db }, actor }, { project, attachments, ...finding }) {
    const { id: projectId } = await chooseProject(db, actor, project, 'change');
    const id = await addManualFinding(db, projectId, finding, {
      actor: actor.name,
      uploads: uploadsOf(attachments),
    });
    return getFindingDetail(db, id);
  },

  async triageFindings({ store: { db }, actor }, { findings, project, attachments, ...wanted }) {
    // Attachments use storage, so they count against the ordinary limit and not the higher one for triage.
    if (attachments?.length) await countAction(db, actor, 'api-call');
    const ids = (await chooseFindings(db, actor, findings, project)).map(({ id }) => id);
    await triage(db, ids, wanted, { actor: actor.name, uploads: uploadsOf(attachments) });
    return { findings: await getFindings(db, ids) };
  },

  async triageMatching({ store: { db }, actor }, { project, filter, at_most, ...wanted }) {
    const chosen = await chooseProject(db, actor, project, 'read');
    const ids = await idsToTriage(db, chosen, filter, at_most);
    await triage(db, ids, wanted, { actor: actor.name });
    await audit(
      db,
      actor,
      'finding.triage',
      chosen.name,
      `${plural(ids.length, 'finding')}: ${JSON.stringify({ filter, ...wanted })}`,
    );
    return { count: ids.length };
  },

  getAttachment: ({ store, actor }, { id }) => readAttachment(store.db, actor, id),

  async startRetest(context, wanted) {
    const { projectId, findingIds, scans } = await startRetest(context, wanted);
    const entries = scans.map(async ({ id, retests }) => ({
      ...(await getScanEntry(context.store.db, id)),
      retests,
    }));
    return { project_id: projectId, findings: findingIds, scans: await Promise.all(entries) };
  },

  async generatePoc(context, { vulnerability_id, wait }) {
    const { db } = context.store;
    const { id } = await chooseFinding(db, context.actor, vulnerability_id);
    const vulnerability = await getFindingDetail(db, id);
    const [replay] = (await startRetest(context, { findings: [id] })).scans;
    const poc = { vulnerability, proof: vulnerability.evidence, scan_id: replay?.id ?? null };

    const signals = [
      AbortSignal.timeout(Math.round(wait * 1000)),
      ...(context.signal ? [context.signal] : []),
    ];
    if (replay && wait > 0)
      for await (const _ of watchScan(db, replay.id, { signal: AbortSignal.any(signals) }));
    const result = replay ? await outcomeOfRetest(db, replay.id, id) : NOTHING_TO_RETEST;
    return { ...poc, outcome: result ? POC_OUTCOMES[result.verdict] : null, reason: result?.reason ?? null };
  },

  async importResults(
    { store, actor, files = [], signal, onProgress, onWait },
    { project, complete: isComplete, input_format: tool },
  ) {
    if (files.length === 0) throw new ParapetError('Give at least one file to import.');
    const { changesOfImport, importFiles, openPortsOfImport } = await import(
      '../../results/imports/import-files.js'
    );
    const { scanId, ...imported } = await importFiles(store, files, {
      actor,
      project,
      isComplete,
      tool,
      signal,
      onProgress,
      onWait,
    });
    return {
      ...imported,
      scan: await getScanEntry(store.db, scanId),
      changes: Object.fromEntries(await changesOfImport(store.db, scanId)),
      open_ports: await openPortsOfImport(store.db, scanId),
    };
  },
};

/** Imported on demand: planning a retest loads the scanner, which reading findings does not need. */
async function startRetest(context: UserContext, wanted: RetestRequest) {
  const retests = await import('../../results/scans/start-retest.js');
  const started = await retests.startRetest(context.store, requesterOf(context), wanted);
  for (const { id } of started.scans) context.dispatch?.(id);
  return started;
}

function uploadsOf(attachments: readonly { name: string; content: string }[] = []): Upload[] {
  return attachments.map(({ name, content }) => ({ name, content: Buffer.from(content, 'base64') }));
}
