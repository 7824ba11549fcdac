// Runs one queued scan, or a worker's share of one. It can be cut off at any moment, since a scan's work is committed in whole batches.

import { withStore } from '../../core/api/open-store.js';
import { runQueuedScan } from '../../core/results/scans/run-queued.js';
import { runScanJob } from '../../core/results/workers/run-scan-job.js';
import { EXIT_SUSPENDED, exitAfter, onStop } from './spawn.js';

const suspend = (): never => process.exit(EXIT_SUSPENDED);
onStop(suspend);
process.on('disconnect', suspend);
if (!process.connected) suspend();

const [scanId = '', part] = process.argv.slice(2);
exitAfter(
  withStore(
    (store) =>
      part === undefined
        ? runQueuedScan(store, scanId)
        : runScanJob(store, { scan_id: scanId, part: Number(part) }),
    { waitsOutOutages: true, holdsLeases: true },
  ),
);
