import type { Calls, World } from './world.js';

export async function siemCalls({ project }: World): Promise<Calls> {
  return { listSiemIntegrations: ['read', () => ({ project })] };
}
