import { assertReady } from '../../features/operations/readiness.js';
import { listWorkers } from '../../results/workers/registry.js';
import type { Handlers } from '../context.js';

export const handlers: Handlers<'operations'> = {
  async getReadiness({ store }) {
    await assertReady(store);
    return { status: 'ready' };
  },

  listWorkers: async ({ store }) => ({ workers: await listWorkers(store.db) }),

  async getMetrics({ store }) {
    const { mediaType, text } = await (await import('../../features/operations/metrics.js')).metricsOf(store);
    return { name: 'metrics.txt', mediaType, content: [text] };
  },
};
