import { hostOf } from '../../../../platform/net/host.js';
import { Semaphore } from '../../../../shared/support/semaphore.js';
import type { Unit } from '../../../engine/step.js';

/** Each may hold one of the server's workers for a second, and small sites have few. */
export const PAUSES_AT_ONCE = 3;

const turnsByScan = new WeakMap<Unit['gate'], Map<string, Semaphore>>();

/** Probes that may pause a host look for a delay side by side. Measuring one is done alone. */
export class PauseTurns {
  private readonly turns: Semaphore;
  private readonly signal: AbortSignal;

  constructor(url: string, { gate, signal }: Unit) {
    const byHost = turnsByScan.get(gate) ?? new Map<string, Semaphore>();
    this.turns = byHost.get(hostOf(url)) ?? new Semaphore(PAUSES_AT_ONCE);
    this.signal = signal;
    turnsByScan.set(gate, byHost.set(hostOf(url), this.turns));
  }

  shared<Result>(work: () => Promise<Result>): Promise<Result> {
    return this.holding(1, work);
  }

  /** No other probe's pause can then be taken for this one's. */
  alone<Result>(work: () => Promise<Result>): Promise<Result> {
    return this.holding(PAUSES_AT_ONCE, work);
  }

  private async holding<Result>(count: number, work: () => Promise<Result>): Promise<Result> {
    // All are asked for in one go, so that two callers cannot each hold some.
    const turns = await Promise.allSettled(
      Array.from({ length: count }, () => this.turns.acquire(this.signal)),
    );
    try {
      this.signal.throwIfAborted();
      return await work();
    } finally {
      for (const turn of turns) if (turn.status === 'fulfilled') turn.value();
    }
  }
}
