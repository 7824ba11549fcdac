import { queueHosts, queueScan } from '../features/assets/queue.js';
import { reassessSoon } from '../features/compliance/reassess.js';
import { queueArrivals, queueChanges } from '../features/outbox/finding-changes.js';
import type { ResultListeners } from '../results/findings/listeners.js';

/** Every command loads this, so a listener that does more than add to a queue is imported when it is first called. */
export const RESULT_LISTENERS: ResultListeners = {
  hostsSeen: queueHosts,
  scanRecounted: queueScan,
  findingsEntering: queueArrivals,
  historyAdded: queueChanges,
  async scanEnded(trx, scanId, plan) {
    if (plan.isEphemeral) return;
    await (await import('../features/warnings/after-scan.js')).warnAfterScan(trx, scanId, plan);
    await RESULT_LISTENERS.findingsChanged(trx, plan.project.id);
  },
  async scanFailed(trx, scanId, reason) {
    await (await import('../features/schedules/failures.js')).announceFailedRun(trx, scanId, reason);
  },
  async findingsChanged(trx, projectId) {
    await (await import('../features/warnings/known-exploited.js')).reviewKnownExploited(trx, projectId);
    await reassessSoon(trx, projectId);
  },
};
