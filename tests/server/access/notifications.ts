import type { Calls, World } from './world.js';

export async function notificationsCalls({ project }: World): Promise<Calls> {
  return { listChannels: ['read', () => ({ project })] };
}
