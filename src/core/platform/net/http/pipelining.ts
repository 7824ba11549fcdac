/** Guesses a second, from which a system call for each costs more than all else. */
const FAST_RATE = 2000;

interface Measure {
  count: number;
  since: number;
  isFast: boolean;
  hasFailed: boolean;
}

/** Says where guesses may be pipelined: at an origin that answers them very fast, until one fails there. */
export class Pipelining {
  private readonly measures = new Map<string, Measure>();

  /** Counts a guess. */
  admits(origin: string): boolean {
    const measure = this.measures.get(origin) ?? this.startMeasuring(origin);
    if (++measure.count === FAST_RATE) {
      measure.isFast = performance.now() - measure.since < 1000;
      measure.count = 0;
      measure.since = performance.now();
    }
    return measure.isFast && !measure.hasFailed;
  }

  noteFailure(origin: string): void {
    const measure = this.measures.get(origin);
    if (measure) measure.hasFailed = true;
  }

  private startMeasuring(origin: string): Measure {
    const measure = { count: 0, since: performance.now(), isFast: false, hasFailed: false };
    this.measures.set(origin, measure);
    return measure;
  }
}
