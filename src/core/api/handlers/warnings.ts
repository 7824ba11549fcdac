import { chooseProject } from '../../access/projects/access.js';
import { chooseAsset } from '../../features/assets/choose.js';
import { syncAssets } from '../../features/assets/sync.js';
import { analyseWarning, withFindings } from '../../features/warnings/analyse.js';
import { handleWarnings } from '../../features/warnings/handle.js';
import {
  chooseWarning,
  pageOfWarnings,
  recentWarnings,
  type Subject,
  unresolvedBySeverity,
  withFindingCounts,
} from '../../features/warnings/queries.js';
import { listed } from '../../platform/store/paging.js';
import type { Warning } from '../../shared/contracts/warning.js';
import type { Handlers, UserContext } from '../context.js';

export const handlers: Handlers<'warnings'> = {
  async listThreats(context, { project, asset, ...filter }) {
    const { db } = context.store;
    const subject = await subjectOf(context, project, asset);
    await syncAssets(db, subject.projectId);
    const page = await pageOfWarnings(db, subject, filter);
    return {
      ...listed('threats', { ...page, items: await withFindingCounts(db, page.items) }),
      by_severity: await unresolvedBySeverity(db, subject),
    };
  },
  listRecentThreats: async ({ store, actor }) => ({ threats: await recentWarnings(store.db, actor) }),
  getThreat: async (context, { id }) => withFindings(context.store.db, await warningOf(context, id)),
  analyzeThreat: async (context, { threat_id }) =>
    analyseWarning(context.store.db, await warningOf(context, threat_id)),
  handleThreats: async ({ store, actor }, input) => ({
    threats: await handleWarnings(store.db, actor, input),
  }),
};

async function subjectOf(
  { store: { db }, actor }: UserContext,
  project?: string,
  asset?: string,
): Promise<Subject> {
  if (asset === undefined) return { projectId: (await chooseProject(db, actor, project, 'read')).id };
  const { id, project_id } = await chooseAsset(db, actor, asset, 'read');
  return { projectId: project_id, assetId: id };
}

async function warningOf({ store: { db }, actor }: UserContext, id: string): Promise<Warning> {
  await syncAssets(db, (await chooseWarning(db, actor, id)).project_id);
  return chooseWarning(db, actor, id);
}
