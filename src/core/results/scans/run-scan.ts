import type { Store } from '../../platform/store/store.js';
import { stepsOf } from '../../scanner/steps/registry.js';
import type { ScanUpdate } from '../../shared/contracts/events.js';
import { onAbort } from '../../shared/support/abort.js';
import { Alarm } from '../../shared/support/alarm.js';
import { executeScan } from './execute.js';
import { loadPlan } from './lifecycle.js';
import { watchScan } from './watch.js';

/**
 * Runs a pending scan in this process and yields its event stream. The events are read back from the store,
 * so nothing is shown that is not kept. The signal, or leaving the loop early, cancels the scan.
 */
export async function* runScan(
  store: Store,
  scanId: string,
  signal?: AbortSignal,
): AsyncGenerator<ScanUpdate> {
  const plan = await loadPlan(store, scanId);
  const cancel = new AbortController();
  const failed = new AbortController();
  const stopListening = signal && onAbort(signal, () => cancel.abort());
  const alarm = new Alarm();

  const execution = executeScan(store, scanId, plan, stepsOf(plan), {
    signal: cancel.signal,
    onCommit: () => alarm.ring(),
  });
  execution.catch(() => failed.abort());
  try {
    yield* watchScan(store.db, scanId, { alarm, signal: failed.signal });
  } finally {
    cancel.abort();
    stopListening?.();
    await execution;
  }
}
