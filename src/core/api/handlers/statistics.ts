import { chooseProject } from '../../access/projects/access.js';
import { siteFigures, statisticsOf } from '../../features/statistics/figures.js';
import { assetOverview, threatOverview } from '../../features/statistics/overviews.js';
import { listTargets } from '../../features/statistics/targets.js';
import { riskTrends } from '../../features/statistics/trends.js';
import { listed, type Paging } from '../../platform/store/paging.js';
import type { ResponseOf, Statistics } from '../../shared/contracts/api/index.js';
import type { Project } from '../../shared/contracts/project.js';
import type { Handlers, UserContext } from '../context.js';

interface InProject {
  project?: string;
}

export const handlers: Handlers<'statistics'> = {
  getStatistics: statistics,
  getScanStatistics: statistics,
  listTargets: targets,
  listScannedTargets: targets,
  getThreatOverview: async (context, input) =>
    threatOverview(context.store.db, (await projectOf(context, input)).id),
  getAssetOverview: async (context, input) =>
    assetOverview(context.store.db, (await projectOf(context, input)).id),
  getRiskTrends: async (context, input) =>
    riskTrends(context.store.db, (await projectOf(context, input)).id, input.days),
  getSiteFigures: ({ store }) => siteFigures(store.db),
};

function projectOf({ store, actor }: UserContext, { project }: InProject): Promise<Project> {
  return chooseProject(store.db, actor, project, 'read');
}

async function statistics(context: UserContext, input: InProject): Promise<Statistics> {
  return statisticsOf(context.store.db, await projectOf(context, input));
}

async function targets(
  context: UserContext,
  input: InProject & Paging & { search?: string },
): Promise<ResponseOf<'listTargets'>> {
  return listed('targets', await listTargets(context.store.db, (await projectOf(context, input)).id, input));
}
