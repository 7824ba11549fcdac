import { chooseProject } from '../../access/projects/access.js';
import { asIntegration, listDestinations } from '../../features/integrations/describe.js';
import {
  chooseDestination,
  createDestination,
  deleteDestination,
  updateDestination,
} from '../../features/integrations/destinations.js';
import { listSiemEvents, setSiemEventStatus } from '../../features/integrations/siem-events.js';
import { listed } from '../../platform/store/paging.js';
import type { ProviderSettings } from '../../shared/catalogue/provider-fields.js';
import { FILL_REQUIRED_FIELDS, INTERVAL } from '../../shared/catalogue/providers.js';
import { FINDING_EVENT_TYPES } from '../../shared/contracts/destinations.js';
import { ParapetError } from '../../shared/support/errors.js';
import type { Handlers } from '../context.js';

export const handlers: Handlers<'siem'> = {
  async listSiemIntegrations({ store: { db }, actor }, { project }) {
    const { id } = await chooseProject(db, actor, project, 'read');
    const rows = await listDestinations(db, id, 'siem');
    return { integrations: await Promise.all(rows.map((row) => asIntegration(db, row))) };
  },

  async createSiemIntegration({ store, actor }, { project, name, provider, ...input }) {
    const { id } = await chooseProject(store.db, actor, project, 'change');
    const settings = settingsOf(input);
    if (!name || !provider || !settings?.endpoint_url?.trim()) throw new ParapetError(FILL_REQUIRED_FIELDS);
    const { row, caveat } = await createDestination(store, actor, id, {
      name,
      provider,
      settings,
      eventTypes: FINDING_EVENT_TYPES,
      minSeverity: input.min_severity ?? 'low',
      intervalSeconds: input.sync_interval ?? INTERVAL.usual,
      sendsExisting: input.send_existing,
    });
    return { ...(await asIntegration(store.db, row)), caveat };
  },

  async updateSiemIntegration({ store, actor }, { id, name, ...input }) {
    const before = await chooseDestination(store.db, actor, id, 'change', 'siem');
    if (name === '') throw new ParapetError(FILL_REQUIRED_FIELDS);
    const { row, caveat } = await updateDestination(store, actor, before, {
      name,
      settings: settingsOf(input),
      minSeverity: input.min_severity,
      intervalSeconds: input.sync_interval,
      isPaused: input.paused,
    });
    return { ...(await asIntegration(store.db, row)), caveat };
  },

  deleteSiemIntegration: async ({ store: { db }, actor }, { id }) =>
    deleteDestination(db, actor, await chooseDestination(db, actor, id, 'change', 'siem')),

  async listSiemEvents({ store: { db }, actor }, { project, siem_integration_id, ...paging }) {
    const { id } = await chooseProject(db, actor, project, 'read');
    return listed('events', await listSiemEvents(db, id, siem_integration_id, paging));
  },

  updateSiemEvent: ({ store, actor }, { id, status }) => setSiemEventStatus(store.db, actor, id, status),
};

function settingsOf({
  settings,
  endpoint_url,
}: {
  settings?: ProviderSettings;
  endpoint_url?: string;
}): ProviderSettings | undefined {
  return endpoint_url === undefined ? settings : { ...settings, endpoint_url };
}
