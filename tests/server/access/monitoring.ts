import type { Calls, World } from './world.js';

export async function monitoringCalls(_world: World): Promise<Calls> {
  return {};
}
