import type { Calls, World } from './world.js';

export async function warningsCalls(_world: World): Promise<Calls> {
  return {};
}
