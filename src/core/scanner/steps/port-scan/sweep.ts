import type { ConnectScanner } from '../../../platform/net/connect-scanner.js';
import { forEachConcurrently } from '../../../shared/support/semaphore.js';
import { RoundTrip } from './round-trip.js';

export type PortState = 'open' | 'closed' | 'filtered' | 'untested';

const TRIES = 2;
const TRIES_ON_A_LOSSY_PATH = 4;

/** Learns the state of a host's ports, many at a time and in rising order. */
export class Sweep {
  /** Why a port stayed untested, if the fault was on this machine. */
  localFault: string | undefined;
  private readonly states = new Map<number, PortState>();
  private readonly roundTrip: RoundTrip;
  private hasSeenLoss = false;

  constructor(
    private readonly scanner: Pick<ConnectScanner, 'connect'>,
    private readonly options: { width: number; maxWaitMs: number; signal: AbortSignal },
  ) {
    this.roundTrip = new RoundTrip(options.maxWaitMs);
  }

  /** Undefined until the port has been tried. */
  stateOf(port: number): PortState | undefined {
    return this.states.get(port);
  }

  /** Restores the states from a checkpoint. */
  recall(ports: readonly number[], state: PortState): void {
    for (const port of ports) this.states.set(port, state);
  }

  get hasAnswered(): boolean {
    for (const state of this.states.values()) if (state === 'open' || state === 'closed') return true;
    return false;
  }

  /** Skips the ports whose state an earlier call found. */
  run(ports: readonly number[], onSettled: () => void): Promise<void> {
    const unsettled = ports.filter((port) => !this.states.has(port));
    return forEachConcurrently(unsettled, this.options.width, async (port) => {
      this.states.set(port, await this.probe(port));
      onSettled();
    });
  }

  private async probe(port: number): Promise<PortState> {
    for (let tries = 1; ; tries++) {
      const timeoutMs = (): number => Math.min(this.roundTrip.timeoutMs * tries, this.options.maxWaitMs);
      const result = await this.scanner.connect(port, timeoutMs, this.options.signal);
      switch (result.state) {
        case 'open':
        case 'closed':
          this.roundTrip.sample(result.roundTripMs);
          if (tries > 1) this.hasSeenLoss = true;
          return result.state;
        case 'unknown':
          this.localFault = result.reason;
          return 'untested';
        case 'rejected':
          return 'filtered';
        case 'silent':
          if (tries >= (this.hasSeenLoss ? TRIES_ON_A_LOSSY_PATH : TRIES)) return 'filtered';
      }
    }
  }
}
