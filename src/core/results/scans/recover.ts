import type { Store } from '../../platform/store/store.js';
import { ParapetError } from '../../shared/support/errors.js';
import { cancelScan, failScan } from './lifecycle.js';
import { requeueScan, StillRunningError } from './reopen.js';

/** For a queued scan whose process is gone: puts it back in its queue, or ends it where that cannot be. */
export async function recoverScan(
  store: Store,
  { id, cancel_requested_at }: { id: string; cancel_requested_at: string | null },
): Promise<void> {
  if (cancel_requested_at !== null) return void (await cancelScan(store.db, id));
  try {
    await requeueScan(store, id);
  } catch (error) {
    if (!(error instanceof ParapetError)) throw error;
    // It was ended or taken up meanwhile.
    if (error.kind !== 'unavailable' && !(error instanceof StillRunningError))
      await failScan(store.db, id, error.message);
  }
}
