import type { Calls, World } from './world.js';

export async function contentCalls(_world: World): Promise<Calls> {
  return {};
}
