import type { Calls, World } from './world.js';

export async function operationsCalls(_world: World): Promise<Calls> {
  return {
    getReadiness: ['own', () => ({})],
    listWorkers: ['own', () => ({})],
    getMetrics: ['own', () => ({})],
  };
}
