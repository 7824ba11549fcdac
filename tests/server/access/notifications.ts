import type { Calls, World } from './world.js';

export async function notificationsCalls(_world: World): Promise<Calls> {
  return {};
}
