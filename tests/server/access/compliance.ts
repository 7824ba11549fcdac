import type { Calls, World } from './world.js';

export async function complianceCalls(_world: World): Promise<Calls> {
  return {};
}
