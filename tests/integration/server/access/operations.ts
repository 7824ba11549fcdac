import type { Calls, World } from './world.js';

export async function operationsCalls(_world: World): Promise<Calls> {
  return {
    getReadiness: ['own', () => ({})],
    listChanges: ['own', () => ({ after: '0.0' })],
    listWorkers: ['own', () => ({})],
    getMetrics: ['own', () => ({})],
  };
}
