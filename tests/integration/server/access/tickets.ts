import { readSettings } from '../../../../src/core/platform/settings/settings.js';
import { githubLab } from '../../../labs/trackers.js';
import type { Calls, World } from './world.js';

export async function ticketsCalls({ alice, project, db, set }: World): Promise<Calls> {
  const { provider, settings } = await githubLab();
  await set({ allow_list: [...(await readSettings(db)).allow_list, new URL(settings.api_url!).host] });
  const wish = { project, name: 'Backlog', provider, settings };
  const { id } = await alice.call('createTracker', wish);
  const finding = await alice.call('addFinding', {
    project,
    title: 'For a ticket',
    severity: 'low',
    location: 'shop.test:80',
  });
  return {
    listTrackers: ['read', () => ({ project })],
    createTracker: ['change', () => wish],
    updateTracker: ['change', () => ({ id, name: 'Renamed' })],
    deleteTracker: ['change', async () => ({ id: (await alice.call('createTracker', wish)).id })],
    createTickets: ['change', () => ({ findings: [finding.id], tracker: id })],
  };
}
