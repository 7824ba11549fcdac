import type { PortState } from './sweep.js';

const BLANKET_PORTS = 100;
const BLANKET_DENSITY = 0.9;
const MAX_GAP_LENGTH = 3;

/** Open ports that are neighbours in the list being swept. */
export interface OpenRun {
  ports: number[];
  /** So many in a row that something answers for all of them: a proxy, a firewall or a tarpit. */
  isBlanket: boolean;
}

/** Releases a sweep's open ports as it goes, each once it is known whether it is part of a long run. */
export class OpenRuns {
  /** Every port before this index has been read. */
  private position = 0;
  private current: number[] = [];
  private startedAt = 0;
  private lastOpenAt = 0;

  constructor(
    private readonly ports: readonly number[],
    private readonly stateOf: (port: number) => PortState | undefined,
  ) {}

  /** @param isFinal The sweep is over, whether or not every port was tried. */
  take(isFinal: boolean): OpenRun[] {
    const runs: OpenRun[] = [];
    for (; this.position < this.ports.length; this.position++) {
      const port = this.ports[this.position] ?? 0;
      const state = this.stateOf(port);
      if (state === undefined && !isFinal) return runs;

      if (state === 'open') {
        if (this.current.length === 0) this.startedAt = this.position;
        this.current.push(port);
        this.lastOpenAt = this.position;
      } else if (this.position - this.lastOpenAt > MAX_GAP_LENGTH) {
        runs.push(...this.close());
      }
    }
    return [...runs, ...this.close()];
  }

  private close(): OpenRun[] {
    const ports = this.current.splice(0);
    const density = ports.length / (this.lastOpenAt - this.startedAt + 1);
    return ports.length === 0
      ? []
      : [{ ports, isBlanket: ports.length >= BLANKET_PORTS && density >= BLANKET_DENSITY }];
  }
}
