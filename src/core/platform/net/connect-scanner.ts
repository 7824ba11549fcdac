import { Semaphore } from '../../shared/support/semaphore.js';
import { classifyAddress } from './address.js';
import { type NetError, RefusedError } from './errors.js';
import { formatEndpoint } from './host.js';
import type { HostPacing, Pacing } from './pacing.js';
import { onePerFamily } from './router.js';
import type { Denial, Scope } from './scope.js';
import { socketBudget } from './socket-budget.js';
import { connectAndClose } from './tcp.js';
import type { Traffic } from './traffic.js';

/**
 * Limits the connects that start in one turn of the event loop. A nearby host refuses them by the next turn, so their
 * sockets are collected young: thousands at once would double the time and memory of a scan of all ports.
 */
const startsPerTurn = new Semaphore(64);

export type ConnectResult =
  | { state: 'open' | 'closed'; roundTripMs: number }
  /** Nothing came back, or a router said that nothing will. */
  | { state: 'silent' | 'rejected' }
  /** A fault on this machine: nothing is known of the port. */
  | { state: 'unknown'; reason: string };

/** Connects to the ports of one host, and sends nothing. */
export class ConnectScanner {
  readonly address: string;
  /** A local server often listens on only one of the two addresses of localhost. */
  private secondLoopback: string | undefined;
  private readonly pacing: HostPacing;

  constructor(
    private readonly host: string,
    addresses: readonly [string, ...string[]],
    private readonly scope: Scope,
    pacing: Pacing,
    private readonly traffic: Traffic,
  ) {
    this.address = addresses[0];
    this.secondLoopback = onePerFamily(
      addresses.filter((address) => classifyAddress(address) === 'loopback'),
    )[1];
    this.pacing = pacing.of(this.address);
  }

  denialOf(port: number, address = this.address): Denial | undefined {
    const destination = { host: this.host, port };
    return this.scope.checkConnect(destination) ?? this.scope.checkAddress(destination, address);
  }

  /** @param timeoutMs Read when the connect starts, which may be long after this call. */
  async connect(port: number, timeoutMs: () => number, signal: AbortSignal): Promise<ConnectResult> {
    const denial = this.denialOf(port);
    if (denial) throw new RefusedError(formatEndpoint({ host: this.host, port }), denial);

    const first = await this.connectTo(this.address, port, timeoutMs, signal);
    if (first.state !== 'closed' || !this.secondLoopback || this.denialOf(port, this.secondLoopback))
      return first;
    const second = await this.connectTo(this.secondLoopback, port, timeoutMs, signal);
    if (second.state === 'rejected') this.secondLoopback = undefined;
    return second.state === 'open' ? second : first;
  }

  private async connectTo(
    address: string,
    port: number,
    timeoutMs: () => number,
    signal: AbortSignal,
  ): Promise<ConnectResult> {
    const ticket = await this.pacing.connect(signal);
    let release: (() => void) | undefined;
    try {
      release = await socketBudget.acquire(signal);
      setImmediate(await startsPerTurn.acquire(signal));
      this.traffic.connect(this.host, address, port);
      ticket.sent();
      const startedAt = performance.now();
      const failure = await connectAndClose(address, port, timeoutMs(), signal);
      return resultOf(failure, performance.now() - startedAt);
    } finally {
      release?.();
      ticket.done();
    }
  }
}

function resultOf(error: NetError | undefined, roundTripMs: number): ConnectResult {
  if (!error) return { state: 'open', roundTripMs };
  switch (error.kind) {
    case 'refused':
      return { state: 'closed', roundTripMs };
    // Only a connection that was accepted can be reset.
    case 'reset':
      return { state: 'open', roundTripMs };
    case 'timeout':
      return { state: 'silent' };
    case 'unreachable':
      return { state: 'rejected' };
    default:
      return { state: 'unknown', reason: error.message };
  }
}
