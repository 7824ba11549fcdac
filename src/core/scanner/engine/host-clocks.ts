import { onAbort } from '../../shared/support/abort.js';
import { ScanStop } from './stop.js';

interface Clock {
  stopper: AbortController;
  leftMs: number;
  running: number;
  startedAt: number;
  timer?: NodeJS.Timeout;
}

/** Limits the time spent on each host. A clock runs only while its host is worked on, so waiting in the queue costs nothing. */
export class HostClocks {
  private readonly clocks = new Map<string, Clock>();

  /** @param seconds Without it, there is no limit. */
  constructor(
    private readonly seconds: number | undefined,
    private readonly scanSignal: AbortSignal,
  ) {}

  /** Aborts when the host's time is up, or the scan stops. */
  signalOf(host: string): AbortSignal {
    return this.clocks.get(host)?.stopper.signal ?? this.scanSignal;
  }

  async time(host: string, work: () => Promise<void>): Promise<void> {
    if (this.seconds === undefined || host === '') return work();
    const clock = this.clocks.get(host) ?? this.create(host, this.seconds);
    if (clock.running++ === 0) {
      const reason = `The time limit of ${this.seconds} s for a host was reached`;
      clock.startedAt = performance.now();
      clock.timer = setTimeout(() => clock.stopper.abort(new ScanStop('limit', reason)), clock.leftMs);
    }
    try {
      await work();
    } finally {
      if (--clock.running === 0) {
        clearTimeout(clock.timer);
        clock.leftMs = Math.max(0, clock.leftMs - (performance.now() - clock.startedAt));
      }
    }
  }

  private create(host: string, seconds: number): Clock {
    const clock = { stopper: new AbortController(), leftMs: seconds * 1000, running: 0, startedAt: 0 };
    onAbort(this.scanSignal, () => clock.stopper.abort(this.scanSignal.reason));
    this.clocks.set(host, clock);
    return clock;
  }
}
