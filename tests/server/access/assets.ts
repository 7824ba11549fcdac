import type { Calls, World } from './world.js';

export async function assetsCalls(_world: World): Promise<Calls> {
  return {};
}
