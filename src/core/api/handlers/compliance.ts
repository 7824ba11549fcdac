import { type AccessLevel, chooseProject } from '../../access/projects/access.js';
import { assess, assessControl } from '../../features/compliance/assess.js';
import { changeRequirement } from '../../features/compliance/attest.js';
import { readEvidenceFile } from '../../features/compliance/files.js';
import { findControl } from '../../features/compliance/frameworks/index.js';
import { pageOfGaps } from '../../features/compliance/gaps.js';
import { dismissNotices, listNotices } from '../../features/compliance/notices.js';
import { snapshotAsDocument } from '../../features/compliance/reports/document.js';
import { narrowed, snapshotAsDownload } from '../../features/compliance/reports/download.js';
import { readComplianceSettings, saveComplianceSettings } from '../../features/compliance/settings.js';
import { keepSnapshot, listSnapshots, openSnapshot } from '../../features/compliance/snapshots.js';
import { canSendMail } from '../../platform/external/mail.js';
import { listed } from '../../platform/store/paging.js';
import type { Database } from '../../platform/store/sql.js';
import type { Download, ResponseOf } from '../../shared/contracts/api/index.js';
import { type FrameworkId, previewSchema, type SnapshotFormat } from '../../shared/contracts/compliance.js';
import type { Project } from '../../shared/contracts/project.js';
import type { Handlers, UserContext } from '../context.js';

const projectOf = (
  { store, actor }: UserContext,
  project: string | undefined,
  need: AccessLevel,
): Promise<Project> => chooseProject(store.db, actor, project, need);

export const handlers: Handlers<'compliance'> = {
  getCompliance: async (context, { project }) =>
    assess(context.store.db, await projectOf(context, project, 'read')),

  async listRequirementFindings(context, { project, framework, requirement, ...paging }) {
    const chosen = await projectOf(context, project, 'read');
    return listed(
      'findings',
      await pageOfGaps(context.store.db, chosen, findControl(framework, requirement).topics, paging),
    );
  },

  async updateRequirement(context, { project: given, framework, requirement, ...change }) {
    const { db } = context.store;
    const project = await projectOf(context, given, 'change');
    const control = findControl(framework, requirement);
    await changeRequirement(db, context.actor, { project, control }, change);
    return assessControl(db, project, control);
  },

  getEvidenceFile: ({ store, actor }, { id }) => readEvidenceFile(store.db, actor, id),

  getComplianceSettings: async (context, { project }) =>
    settingsOf(context.store.db, await projectOf(context, project, 'read')),

  async saveComplianceSettings(context, { project, ...changes }) {
    const chosen = await projectOf(context, project, 'change');
    await saveComplianceSettings(context.store.db, context.actor, chosen, changes);
    return settingsOf(context.store.db, chosen);
  },

  listComplianceNotices: async (context, { project, ...paging }) =>
    listed(
      'notices',
      await listNotices(context.store.db, (await projectOf(context, project, 'read')).id, paging),
    ),

  dismissComplianceNotices: async (context, { project, id }) =>
    dismissNotices(context.store.db, (await projectOf(context, project, 'change')).id, id),

  async takeSnapshot(context, { project }) {
    const { db } = context.store;
    const chosen = await projectOf(context, project, 'change');
    const assessment = await assess(db, chosen);
    return db.transaction().execute((trx) => keepSnapshot(trx, context.actor, chosen.id, assessment));
  },

  listSnapshots: async (context, { project, ...paging }) =>
    listed(
      'snapshots',
      await listSnapshots(context.store.db, (await projectOf(context, project, 'read')).id, paging),
    ),

  previewSnapshot: async ({ store, actor }, { id, framework }) =>
    previewSchema.parse(snapshotAsDocument(narrowed(await openSnapshot(store, actor, id), framework))),

  downloadSnapshot: download,
  downloadOrphanedSnapshot: download,
  listOrphanedSnapshots: async ({ store }, paging) =>
    listed('snapshots', await listSnapshots(store.db, null, paging)),

  async downloadAuditPack(context, { project, ...period }) {
    const chosen = await projectOf(context, project, 'read');
    const { auditPackOf } = await import('../../features/compliance/reports/audit-pack.js');
    return auditPackOf(context.store, context.actor, chosen, period);
  },
};

async function download(
  { store, actor }: UserContext,
  { id, format, framework }: { id: string; format: SnapshotFormat; framework?: FrameworkId },
): Promise<Download> {
  return snapshotAsDownload(store.db, await openSnapshot(store, actor, id), format, framework);
}

async function settingsOf(db: Database, { id }: Project): Promise<ResponseOf<'getComplianceSettings'>> {
  return { ...(await readComplianceSettings(db, id)), can_send_mail: await canSendMail(db) };
}
