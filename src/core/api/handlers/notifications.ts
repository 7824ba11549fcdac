import { chooseProject } from '../../access/projects/access.js';
import { jobActorOf } from '../../access/projects/job-actor.js';
import { listDeliveries, retryDeliveries } from '../../features/integrations/deliveries.js';
import { asChannel, listDestinations } from '../../features/integrations/describe.js';
import {
  chooseDestination,
  createDestination,
  deleteDestination,
  newSigningSecret,
  testConnection,
  updateDestination,
} from '../../features/integrations/destinations.js';
import { openedSettings } from '../../features/integrations/settings.js';
import { listed } from '../../platform/store/paging.js';
import { FAMILIES, familyOf, INTERVAL } from '../../shared/catalogue/providers.js';
import { EVENT_TYPES } from '../../shared/contracts/destinations.js';
import type { Handlers } from '../context.js';

export const handlers: Handlers<'notifications'> = {
  async listChannels({ store: { db }, actor }, { project }) {
    const { id } = await chooseProject(db, actor, project, 'read');
    const rows = await listDestinations(db, id, 'channel');
    return { channels: await Promise.all(rows.map((row) => asChannel(db, row))) };
  },

  async createChannel({ store, actor }, { project, name, provider, settings, ...input }) {
    const { id } = await chooseProject(store.db, actor, project, 'change');
    const signing_secret =
      provider === 'webhook' && !settings.signing_secret?.trim() ? newSigningSecret() : null;
    const { row } = await createDestination(store, actor, id, {
      name,
      provider,
      settings: signing_secret ? { ...settings, signing_secret } : settings,
      eventTypes: input.event_types ?? EVENT_TYPES,
      minSeverity: input.min_severity ?? 'medium',
      intervalSeconds: input.digest_interval ?? INTERVAL.usual,
    });
    return { ...(await asChannel(store.db, row)), signing_secret };
  },

  async updateChannel({ store, actor }, { id, name, settings, ...input }) {
    const before = await chooseDestination(store.db, actor, id, 'change', 'channel');
    const { row } = await updateDestination(store, actor, before, {
      name,
      settings,
      eventTypes: input.event_types,
      minSeverity: input.min_severity,
      intervalSeconds: input.digest_interval,
      isPaused: input.paused,
    });
    return asChannel(store.db, row);
  },

  deleteChannel: async ({ store: { db }, actor }, { id }) =>
    deleteDestination(db, actor, await chooseDestination(db, actor, id, 'change', 'channel')),

  async testDestination({ store, actor }, { id }) {
    const row = await chooseDestination(store.db, actor, id, 'change');
    // Tests the channel under the address rules of the user that it runs as.
    const user = await jobActorOf(
      store.db,
      row.user_id,
      row.project_id,
      FAMILIES[familyOf(row.provider)].tier,
    );
    if (typeof user === 'string') return { ok: false, message: 'It is disconnected', detail: user };
    return testConnection(store, user, row.provider, openedSettings(store.vault, row));
  },

  syncDestination: async ({ store: { db }, actor }, { id }) =>
    retryDeliveries(db, await chooseDestination(db, actor, id, 'change')),

  listDeliveries: async ({ store: { db }, actor }, { id, ...paging }) =>
    listed('deliveries', await listDeliveries(db, await chooseDestination(db, actor, id, 'read'), paging)),
};
