import type { MonitorRow } from '../../platform/store/monitoring-tables.js';
import { MONITOR } from '../../shared/catalogue/monitoring.js';
import type { ServiceCheck } from '../../shared/contracts/monitoring.js';
import type { Reading } from './samples.js';

/** A failed check is retried sooner, so that detecting an outage does not take three whole intervals. */
const RETRY_SECONDS = 15;
const GRACE_SECONDS = 60;

export interface Transition {
  changes: Partial<MonitorRow>;
  /** Undefined where nothing was learnt. */
  reading?: Reading;
}

type Monitor = Pick<MonitorRow, 'status' | 'failures' | 'interval_seconds' | 'stale_at'>;

/** The monitor's new state after a check. */
export function transitionOf(monitor: Monitor, services: readonly ServiceCheck[], time: number): Transition {
  const times = services.flatMap(({ response_ms }) => response_ms ?? []);
  const hasStopped = services.some(({ status }) => status === 'stopped');
  if (times.length === 0 && !hasStopped) return paused(monitor, services[0]?.reason ?? null, time);

  const response_ms = times.length > 0 ? times.reduce((sum, one) => sum + one) / times.length : null;
  const failures = response_ms === null ? monitor.failures + 1 : 0;
  const isInDoubt = failures > 0 && failures < MONITOR.failuresForOffline;
  const wasUp = monitor.status !== null && (monitor.stale_at ?? '') > after(time, 0);
  const verdict = failures > 0 ? 'offline' : hasStopped ? 'warning' : 'online';
  const interval = monitor.interval_seconds;
  return {
    changes: {
      status: isInDoubt ? (wasUp ? 'warning' : null) : verdict,
      failures,
      response_us: response_ms === null ? null : Math.round(response_ms * 1000),
      services: JSON.stringify(services),
      pause: null,
      checked_at: after(time, 0),
      stale_at: after(time, 2 * interval + GRACE_SECONDS),
      due_at: after(time, isInDoubt ? Math.min(interval, RETRY_SECONDS) : interval),
    },
    reading: { availability: response_ms === null ? 0 : 100, response_ms },
  };
}

/** A monitor that could not check is neither up nor down. */
export function paused({ interval_seconds }: Monitor, pause: string | null, time: number): Transition {
  const due_at = after(time, interval_seconds);
  return { changes: { status: null, failures: 0, response_us: null, services: '[]', pause, due_at } };
}

function after(time: number, seconds: number): string {
  return new Date(time + seconds * 1000).toISOString();
}
