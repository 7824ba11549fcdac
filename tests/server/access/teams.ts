import type { Calls, World } from './world.js';

export async function teamsCalls(_world: World): Promise<Calls> {
  return {};
}
