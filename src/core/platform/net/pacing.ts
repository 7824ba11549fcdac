import { SCAN_DEFAULTS } from '../../shared/catalogue/limits.js';
import { type Release, Semaphore } from '../../shared/support/semaphore.js';
import { namespaceKey } from '../store/machine.js';
import { classifyAddress } from './address.js';
import { Pacer, type Ticket } from './pacer.js';

/** Limits per second. Null takes the default, which is no limit on loopback. */
export interface Rates {
  rate: number | null;
  connectRate: number | null;
  globalRate: number | null;
}

/** Divides the rate of a host among processes. */
export interface Broker {
  allowanceOf(key: string, pacer: Pacer): number;
}

const PACERS_KEPT = 2048;

let broker: Broker | undefined;

export function setBroker(given: Broker): void {
  broker = given;
}

// Shared by every scan of this process, so that two scans of one host keep its limit together.
const pacers = new Map<string, Pacer>();
const everyHost = new Pacer();

function pacerFor(key: string): Pacer {
  const existing = pacers.get(key);
  if (existing) return existing;
  if (pacers.size > 0 && pacers.size % PACERS_KEPT === 0) {
    for (const [name, pacer] of pacers) if (pacer.isIdle) pacers.delete(name);
  }
  const pacer: Pacer = new Pacer(() => broker?.allowanceOf(key, pacer) ?? Number.POSITIVE_INFINITY);
  pacers.set(key, pacer);
  return pacer;
}

/** One scan's view of the pacers of one address. */
export class HostPacing {
  private readonly isLoopback: boolean;
  private readonly keys: Record<'requests' | 'queries' | 'connects', string>;

  constructor(
    address: string,
    private readonly rates: Rates,
  ) {
    this.isLoopback = classifyAddress(address) === 'loopback';
    // Each machine has a loopback of its own.
    const host = this.isLoopback ? `${address} ${namespaceKey('net')}` : address;
    this.keys = { requests: `requests ${host}`, queries: `queries ${host}`, connects: `connects ${host}` };
  }

  get requests(): Pacer {
    return pacerFor(this.keys.requests);
  }

  /** For anything that sends data: an HTTP request, a service probe, a TLS handshake. */
  request(signal: AbortSignal): Promise<Ticket> {
    return this.take(this.requests, this.requestRate, signal);
  }

  /** Whether a request needs no ticket just now. */
  get isFree(): boolean {
    return this.isAlone && this.requests.isFreeAt(this.requestRate);
  }

  private get requestRate(): number {
    return this.rates.rate ?? this.defaultOf(SCAN_DEFAULTS.rate);
  }

  private get isAlone(): boolean {
    return this.rates.globalRate === null && everyHost.isIdle;
  }

  /** For a resolver. `--rate` holds here too, since the target's name servers get what it cannot answer. */
  query(isUnlimited: boolean, signal: AbortSignal): Promise<Ticket> {
    const rate = this.rates.rate ?? (isUnlimited ? Number.POSITIVE_INFINITY : SCAN_DEFAULTS.queryRate);
    return this.take(pacerFor(this.keys.queries), rate, signal);
  }

  private take(pacer: Pacer, rate: number, signal: AbortSignal): Promise<Ticket> {
    return this.isAlone ? pacer.take(rate, signal) : this.takeBoth(pacer, rate, signal);
  }

  private async takeBoth(pacer: Pacer, rate: number, signal: AbortSignal): Promise<Ticket> {
    const ofHost = await pacer.take(rate, signal);
    try {
      const ofAll = await everyHost.take(this.rates.globalRate ?? Number.POSITIVE_INFINITY, signal);
      return bothOf(ofHost, ofAll);
    } catch (error) {
      ofHost.done();
      throw error;
    }
  }

  connect(signal: AbortSignal): Promise<Ticket> {
    const rate = this.rates.connectRate ?? this.defaultOf(SCAN_DEFAULTS.connectRate);
    return pacerFor(this.keys.connects).take(rate, signal);
  }

  private defaultOf(rate: number): number {
    return this.isLoopback ? Number.POSITIVE_INFINITY : rate;
  }
}

function bothOf(first: Ticket, second: Ticket): Ticket {
  return {
    sent() {
      first.sent();
      second.sent();
    },
    done() {
      first.done();
      second.done();
    },
  };
}

/** One scan's pacing, for each address that it meets. */
export class Pacing {
  private readonly byAddress = new Map<string, HostPacing>();

  private readonly inFlight = new Map<string, Semaphore>();

  constructor(
    readonly rates: Rates,
    private readonly concurrency?: number,
  ) {}

  get isLimited(): boolean {
    return this.concurrency !== undefined;
  }

  /** Waits for a place among the requests in flight to an address, if their number is limited. */
  enter(address: string, signal: AbortSignal): Promise<Release> | undefined {
    if (this.concurrency === undefined) return undefined;
    const places = this.inFlight.get(address) ?? new Semaphore(this.concurrency);
    this.inFlight.set(address, places);
    return places.acquire(signal);
  }

  of(address: string): HostPacing {
    const known = this.byAddress.get(address);
    if (known) return known;
    if (this.byAddress.size >= PACERS_KEPT) this.byAddress.clear();
    const pacing = new HostPacing(address, this.rates);
    this.byAddress.set(address, pacing);
    return pacing;
  }
}
