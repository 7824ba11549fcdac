import { SCAN_DEFAULTS } from '../../shared/catalogue/limits.js';
import { WaitingLine } from '../../shared/support/semaphore.js';

/** Permission to send one request. */
export interface Ticket {
  /** The request is on its way. */
  sent(): void;
  /** The request has been answered, has failed, or will not be sent. */
  done(): void;
}

export const FREE_TICKET: Ticket = { sent() {}, done() {} };

// A second, and a margin for the clocks at both ends.
const WINDOW_MS = 1020;
const MAX_TRANSIT_MS = 300;
const TIMER_SLACK_MS = 4;
const SLOWDOWN_INTERVAL_MS = 500;
const ERROR_SHARE_THAT_SLOWS = 0.3;
const SLOWEST_RATE = 2;
const RECOVERY_PER_SUCCESS = 1.1;
const FULL_RECOVERY_RATE = 10 * SCAN_DEFAULTS.rate;

export function ticketsOf(rate: number): number {
  return Math.max(1, Math.floor(rate));
}

/**
 * Spaces requests evenly, and keeps the limit as the receiver counts it: a rate of N has N tickets, and
 * each is reused only a second after its last request must have arrived. When callers ask for different
 * rates, the strictest holds for all of them.
 */
export class Pacer {
  private readonly line = new WaitingLine<void>();
  /** How many callers are waiting or holding a ticket, by the rate each asked for. */
  private readonly callersByRate = new Map<number, number>();
  private ticketsOut = 0;
  private nextAt = 0;
  private pausedUntil = 0;
  private slowedTo = Number.POSITIVE_INFINITY;
  private slowedAt = Number.NEGATIVE_INFINITY;
  private errorShare = 0;
  private timer: NodeJS.Timeout | undefined;

  /** @param allowance The rate that other processes leave to this one. At 0, callers wait until `admit` is called. */
  constructor(private readonly allowance = (): number => Number.POSITIVE_INFINITY) {}

  /** The strictest rate that a present caller asks for. */
  get askedRate(): number {
    return Math.min(...this.callersByRate.keys());
  }

  /** The requests that the host may still count towards this second. */
  get ticketsInUse(): number {
    return this.ticketsOut;
  }

  get isIdle(): boolean {
    return this.callersByRate.size === 0 && (this.pausedUntil === 0 || performance.now() >= this.pausedUntil);
  }

  /** Whether nothing limits a caller that asks for this rate. */
  isFreeAt(rate: number): boolean {
    return Math.min(rate, this.slowedTo) === Number.POSITIVE_INFINITY && this.isIdle;
  }

  async take(rate: number, signal: AbortSignal): Promise<Ticket> {
    if (this.isFreeAt(rate)) return FREE_TICKET;

    this.count(rate, 1);
    const turn = this.line.join(signal);
    this.admit();
    try {
      await turn;
    } catch (error) {
      this.count(rate, -1);
      throw error;
    }
    return this.ticketFor(rate);
  }

  /** The host asked us to wait, or said that it is overloaded. */
  backOff(pauseMs: number): void {
    this.pausedUntil = Math.max(this.pausedUntil, performance.now() + pauseMs);
    this.slowDown();
  }

  noteOutcome(succeeded: boolean): void {
    this.errorShare = 0.9 * this.errorShare + (succeeded ? 0 : 0.1);
    if (succeeded) {
      const faster = this.slowedTo * RECOVERY_PER_SUCCESS;
      this.slowedTo = faster > FULL_RECOVERY_RATE ? Number.POSITIVE_INFINITY : faster;
    } else if (this.errorShare > ERROR_SHARE_THAT_SLOWS) {
      this.slowDown();
    }
  }

  private get rate(): number {
    return Math.min(this.slowedTo, this.askedRate);
  }

  // Requests that were in flight together fail together, and count as one sign.
  private slowDown(): void {
    if (performance.now() - this.slowedAt < SLOWDOWN_INTERVAL_MS) return;
    this.slowedAt = performance.now();
    this.slowedTo = Math.max(SLOWEST_RATE, Math.min(this.rate, SCAN_DEFAULTS.rate) / 2);
  }

  private count(rate: number, change: number): void {
    const callers = (this.callersByRate.get(rate) ?? 0) + change;
    if (callers > 0) this.callersByRate.set(rate, callers);
    else this.callersByRate.delete(rate);
  }

  /** Admits as many waiting callers as the rate allows. */
  admit(): void {
    clearTimeout(this.timer);
    while (!this.line.isEmpty) {
      const rate = Number.isFinite(this.askedRate) ? Math.min(this.rate, this.allowance()) : this.rate;
      if (rate === 0 || this.ticketsOut >= ticketsOf(rate)) return;
      const now = performance.now();
      const wait = Math.max(this.nextAt, this.pausedUntil) - now;
      if (wait > 0) {
        this.timer = setTimeout(() => this.admit(), wait).unref();
        return;
      }
      this.nextAt = Math.max(this.nextAt, now - TIMER_SLACK_MS) + 1000 / rate;
      this.ticketsOut++;
      this.line.admitNext();
    }
  }

  private ticketFor(rate: number): Ticket {
    let transit: NodeJS.Timeout | undefined;
    let isDone = false;
    const giveBack = (): void => {
      this.ticketsOut--;
      this.count(rate, -1);
      this.admit();
    };
    const done = (): void => {
      if (isDone) return;
      isDone = true;
      clearTimeout(transit);
      setTimeout(giveBack, Math.max(WINDOW_MS, this.nextAt - performance.now())).unref();
    };
    const sent = (): void => {
      transit ??= setTimeout(done, MAX_TRANSIT_MS).unref();
    };
    return { sent, done };
  }
}
