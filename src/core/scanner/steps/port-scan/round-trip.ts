const FIRST_TIMEOUT_MS = 1500;
const MIN_TIMEOUT_MS = 200;

/** Time-outs that follow a host's round trip, as TCP's own do (RFC 6298). */
export class RoundTrip {
  private smoothed: number | undefined;
  private variation = 0;

  constructor(private readonly maxMs: number) {}

  get timeoutMs(): number {
    if (this.smoothed === undefined) return Math.min(FIRST_TIMEOUT_MS, this.maxMs);
    // On a steady link the variation nears zero, which would leave no margin at all.
    const estimate = this.smoothed + Math.max(4 * this.variation, this.smoothed / 2);
    return Math.min(Math.max(estimate, MIN_TIMEOUT_MS), this.maxMs);
  }

  sample(milliseconds: number): void {
    const previous = this.smoothed ?? milliseconds;
    this.variation =
      this.smoothed === undefined
        ? milliseconds / 2
        : 0.75 * this.variation + 0.25 * Math.abs(previous - milliseconds);
    this.smoothed = 0.875 * previous + 0.125 * milliseconds;
  }
}
