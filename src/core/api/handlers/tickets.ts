import { assertCanChange, chooseProject } from '../../access/projects/access.js';
import { asTracker, listDestinations } from '../../features/integrations/describe.js';
import {
  chooseDestination,
  createDestination,
  deleteDestination,
  updateDestination,
} from '../../features/integrations/destinations.js';
import { requestTickets } from '../../features/integrations/tickets.js';
import { chooseInOneProject } from '../../results/findings/choose.js';
import { ticketsOf } from '../../results/findings/tickets.js';
import { INTERVAL } from '../../shared/catalogue/providers.js';
import { chooseNamed } from '../../shared/support/choose-named.js';
import type { Handlers } from '../context.js';
import { runWhileDue } from '../jobs/runner.js';

export const handlers: Handlers<'tickets'> = {
  async listTrackers({ store: { db }, actor }, { project }) {
    const { id } = await chooseProject(db, actor, project, 'read');
    const rows = await listDestinations(db, id, 'tracker');
    return { trackers: await Promise.all(rows.map((row) => asTracker(db, row))) };
  },

  async createTracker({ store, actor }, { project, sync_interval = INTERVAL.usual, ...input }) {
    const { id } = await chooseProject(store.db, actor, project, 'change');
    const { row } = await createDestination(store, actor, id, {
      ...input,
      eventTypes: [],
      minSeverity: 'info',
      intervalSeconds: sync_interval,
    });
    return asTracker(store.db, row);
  },

  async updateTracker({ store, actor }, { id, sync_interval: intervalSeconds, paused: isPaused, ...input }) {
    const before = await chooseDestination(store.db, actor, id, 'change', 'tracker');
    const { row } = await updateDestination(store, actor, before, { ...input, intervalSeconds, isPaused });
    return asTracker(store.db, row);
  },

  deleteTracker: async ({ store: { db }, actor }, { id }) =>
    deleteDestination(db, actor, await chooseDestination(db, actor, id, 'change', 'tracker')),

  async createTickets({ store, actor, dispatch, signal }, { findings, project, tracker: reference }) {
    const { db } = store;
    const { projectId, findingIds: ids } = await chooseInOneProject(db, actor, findings, project);
    await assertCanChange(db, actor, projectId);
    const tracker = chooseNamed(await listDestinations(db, projectId, 'tracker'), reference, 'issue tracker');
    const added = await requestTickets(db, actor, tracker, ids);
    // In the data folder, no server may be there to empty the outbox.
    if (!dispatch) await runWhileDue(store, { kind: 'outbox', subject: tracker.id }, signal);
    const tickets = await ticketsOf(db, ids);
    return { added, tickets: tickets.filter(({ tracker_id }) => tracker_id === tracker.id) };
  },
};
