import type { Calls, World } from './world.js';

export async function schedulesCalls(_world: World): Promise<Calls> {
  return {};
}
