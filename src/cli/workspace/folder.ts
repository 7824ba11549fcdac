import { localApi } from '../../core/api/local.js';
import { openStore } from '../../core/api/open-store.js';
import type { Store } from '../../core/platform/store/store.js';
import type { Workspace } from './workspace.js';

export async function openFolder(): Promise<Workspace & { store: Store }> {
  const store = await openStore();
  return {
    ...(await localApi(store)),
    store,
    server: undefined,
    async *run(scanId, signal) {
      yield* (await import('../../core/results/scans/run-scan.js')).runScan(store, scanId, signal);
    },
    detach: async (scanId) => (await import('./detach.js')).detach(store.db, scanId),
    close: store.close,
  };
}
