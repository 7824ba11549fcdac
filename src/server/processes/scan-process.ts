// Runs one queued scan. It can be cut off at any moment, since a scan's work is committed in whole batches.
import { runQueuedScan } from '../../core/scans/run-queued.js';
import { withStore } from '../../core/store/store.js';
import { messageOf } from '../../core/support/errors.js';
import { EXIT_SUSPENDED } from './spawn.js';

for (const event of ['disconnect', 'SIGTERM', 'SIGINT'])
  process.on(event, () => process.exit(EXIT_SUSPENDED));
if (!process.connected) process.exit(EXIT_SUSPENDED);

try {
  await withStore((store) => runQueuedScan(store, process.argv[2] ?? ''));
  process.exit(0);
} catch (error) {
  console.error(messageOf(error));
  process.exit(1);
}
