import { NetError } from '../errors.js';

const FAILURES_BEFORE_CHECK = 5;
const RECHECK_AFTER_MS = 5000;

interface OriginState {
  failuresInARow: number;
  lastGoodUrl: URL;
  lastCheck?: { isUp: Promise<boolean>; at: number };
}

/**
 * Tells an origin that is down from one with some bad pages, by requesting a page that worked before.
 * Requests to an origin that is down fail at once, each with its reason, instead of each waiting out its time-outs.
 */
export class OriginHealth {
  private readonly origins = new Map<string, OriginState>();

  constructor(private readonly stillAnswers: (url: URL) => Promise<boolean>) {}

  noteAnswer(origin: string, url: URL): void {
    this.origins.set(origin, { failuresInARow: 0, lastGoodUrl: url });
  }

  noteFailure(origin: string): void {
    const state = this.origins.get(origin);
    if (state) state.failuresInARow++;
  }

  /** Throws if the origin is down. Returns a promise only when a check is needed. */
  assertUp(origin: string): Promise<void> | undefined {
    const state = this.origins.get(origin);
    return state && state.failuresInARow >= FAILURES_BEFORE_CHECK ? this.askAgain(state) : undefined;
  }

  private async askAgain(state: OriginState): Promise<void> {
    if (!state.lastCheck || performance.now() - state.lastCheck.at > RECHECK_AFTER_MS) {
      const lastCheck = { isUp: this.stillAnswers(state.lastGoodUrl), at: Number.POSITIVE_INFINITY };
      state.lastCheck = lastCheck;
      await lastCheck.isUp;
      lastCheck.at = performance.now();
    }
    if (!(await state.lastCheck.isUp)) throw new NetError('unreachable', 'The server has stopped answering');
  }
}
