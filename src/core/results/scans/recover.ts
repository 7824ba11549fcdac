import type { Store } from '../../platform/store/store.js';
import { ParapetError } from '../../shared/support/errors.js';
import { cancelScan, failScan } from './lifecycle.js';
import { requeueScan, StillRunningError } from './reopen.js';

/** Requeues a queued scan whose process is gone, or fails it if that is not possible. */
export async function recoverScan(
  store: Store,
  { id, cancel_requested_at }: { id: string; cancel_requested_at: string | null },
): Promise<void> {
  if (cancel_requested_at !== null) return void (await cancelScan(store.db, id));
  try {
    await requeueScan(store, id);
  } catch (error) {
    if (!(error instanceof ParapetError)) throw error;
    // The scan was ended or resumed meanwhile.
    if (error.kind !== 'unavailable' && !(error instanceof StillRunningError))
      await failScan(store.db, id, error.message);
  }
}
