import type { Calls, World } from './world.js';

export async function notificationsCalls({ alice, project, lab }: World): Promise<Calls> {
  const wish = {
    project,
    name: 'Hook',
    provider: 'webhook',
    settings: { url: lab.origin },
    min_severity: 'critical',
  } as const;
  const { id } = await alice.call('createChannel', wish);
  return {
    listChannels: ['read', () => ({ project })],
    createChannel: ['change', () => wish],
    updateChannel: ['change', () => ({ id, name: 'Renamed' })],
    deleteChannel: ['change', async () => ({ id: (await alice.call('createChannel', wish)).id })],
    testDestination: ['change', () => ({ id })],
    syncDestination: ['change', () => ({ id })],
    listDeliveries: ['read', () => ({ id })],
  };
}
