import type { Calls, World } from './world.js';

export async function siemCalls(_world: World): Promise<Calls> {
  return {};
}
