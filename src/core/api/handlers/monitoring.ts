import { chooseProject } from '../../access/projects/access.js';
import { chooseAsset } from '../../features/assets/choose.js';
import { statesOf, UNWATCHED } from '../../features/assets/live-state.js';
import { syncAssets } from '../../features/assets/sync.js';
import {
  chooseConnector,
  deployConnector,
  enrolmentExpiry,
  listConnectors,
  revokeConnector,
} from '../../features/connector/connectors.js';
import { enrolConnector, takeReport } from '../../features/connector/intake.js';
import { assetToConnect } from '../../features/connector/target.js';
import { siteOf } from '../../features/content/site.js';
import { monitoredAssets } from '../../features/monitoring/overview.js';
import { historyOf } from '../../features/monitoring/samples.js';
import { listed } from '../../platform/store/paging.js';
import { NEVER_ABORTS } from '../../shared/support/abort.js';
import { shellQuote } from '../../shared/support/text.js';
import type { Handlers } from '../context.js';

// Imported on demand, since it loads the gate.
const switches = () => import('../../features/monitoring/switch.js');

export const handlers: Handlers<'monitoring'> = {
  async listMonitoredAssets({ store: { db }, actor }, { project, ...filter }) {
    const { id } = await chooseProject(db, actor, project, 'read');
    await syncAssets(db, id);
    return monitoredAssets(db, id, filter);
  },

  startMonitoring: async ({ store, actor, signal = NEVER_ABORTS }, order) =>
    (await switches()).startMonitoring(store.db, actor, order, signal),

  stopMonitoring: async ({ store, actor }, { assets }) =>
    (await switches()).stopMonitoring(store.db, actor, assets),

  async getAssetPerformance({ store: { db }, actor }, input) {
    const { id, project_id } = await chooseAsset(db, actor, input.id, 'read');
    return {
      ...((await statesOf(db, [id])).get(id) ?? UNWATCHED),
      project_id,
      enrolment_expires_at: await enrolmentExpiry(db, id),
      history: await historyOf(db, id, input.range),
    };
  },

  async deployConnector(context, { target, project }) {
    const { store, actor } = context;
    const asset = await assetToConnect(store.db, actor, target, project);
    const connector = await store.db.transaction().execute((trx) => deployConnector(trx, actor, asset));
    const { url } = await siteOf(context);
    return {
      ...connector,
      command: `parapet connector --server ${shellQuote(url)} --enrol ${connector.token}`,
    };
  },

  listConnectors: async ({ store: { db }, actor }, { project, ...paging }) =>
    listed(
      'connectors',
      await listConnectors(db, (await chooseProject(db, actor, project, 'read')).id, paging),
    ),
  getConnectorStatus: ({ store, actor }, { id }) => chooseConnector(store.db, actor, id, 'read'),
  revokeConnector: ({ store, actor }, { id }) => revokeConnector(store.db, actor, id),
  enrolConnector: ({ store, source }, { token }) => enrolConnector(store.db, token, source),

  reportMetrics: ({ store }, report) => takeReport(store.db, report),
};
