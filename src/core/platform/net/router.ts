import { isIPv4, type Socket } from 'node:net';
import { forEachConcurrently } from '../../shared/support/semaphore.js';
import { isAddress } from './address.js';
import type { AddressBook } from './address-book.js';
import { NetError, RefusedError } from './errors.js';
import { type Destination, destinationOf, formatDestination, formatEndpoint } from './host.js';
import { type Denial, EXCLUDED, type Scope } from './scope.js';
import { dial } from './tcp.js';

const LOOKUPS_AT_ONCE = 8;
const ADDRESSES_TRIED = 4;

export interface Connection extends Destination {
  /** Nothing will be sent on the connection. */
  onlyListens?: boolean;
}

/** Turns a destination into addresses that may be contacted: resolve, check, then connect to what was checked. */
export class Router {
  private readonly lastReached = new Map<string, string>();
  private exclusionsResolved: Promise<void> | undefined;
  private hasExclusionsPending: boolean;

  constructor(
    private readonly scope: Scope,
    private readonly addressBook: AddressBook,
    private readonly signalOf?: (host: string) => AbortSignal,
  ) {
    this.hasExclusionsPending = scope.excludedNames().length > 0;
  }

  /** Never empty, and the likeliest to answer first. Throws `RefusedError` or `NetError`. */
  async route(
    destination: Connection,
    recheck = false,
    signal = this.signalOf?.(destination.host),
  ): Promise<[string, ...string[]]> {
    signal?.throwIfAborted();
    if (isAddress(destination.host)) await this.resolveExclusions();
    this.assertInScope(destination);
    return this.choose(destination, await this.addressBook.addressesOf(destination.host, recheck));
  }

  /** What `route` would give, if it has nothing to wait for. */
  routeAtOnce(
    destination: Connection,
    signal = this.signalOf?.(destination.host),
  ): [string, ...string[]] | undefined {
    if (this.hasExclusionsPending && isAddress(destination.host)) return undefined;
    const addresses = this.addressBook.known(destination.host);
    if (!addresses) return undefined;
    signal?.throwIfAborted();
    this.assertInScope(destination);
    return this.choose(destination, addresses);
  }

  /** Those of one origin's URLs that may be asked for without a lookup, and their address. */
  routeTogether(urls: readonly URL[]): { urls: readonly URL[]; address: string } | undefined {
    const addressOf = (url: URL): string | undefined => {
      try {
        return this.routeAtOnce(destinationOf(url))?.[0];
      } catch (error) {
        if (error instanceof RefusedError) return undefined;
        throw error;
      }
    };
    const allowed = this.scope.judgesPaths ? urls.filter(addressOf) : urls;
    const address = allowed[0] && addressOf(allowed[0]);
    return address === undefined ? undefined : { urls: allowed, address };
  }

  private assertInScope(destination: Connection): void {
    const denial = destination.onlyListens
      ? this.scope.checkConnect(destination)
      : this.scope.check(destination);
    if (denial) throw new RefusedError(formatDestination(destination), denial);
  }

  private choose(destination: Connection, addresses: readonly string[]): [string, ...string[]] {
    const reached = addresses.length > 1 ? this.lastReached.get(formatEndpoint(destination)) : undefined;
    const ordered = reached
      ? addresses.toSorted((a, b) => Number(b === reached) - Number(a === reached))
      : addresses;
    return this.permitted(
      destination.host,
      () => formatDestination(destination),
      ordered,
      (address) => this.scope.checkAddress(destination, address),
    );
  }

  /** The addresses of a host that may be contacted on at least some port. */
  async routeHost(host: string): Promise<[string, ...string[]]> {
    this.signalOf?.(host).throwIfAborted();
    if (isAddress(host)) await this.resolveExclusions();
    if (this.scope.excludesHost(host)) throw new RefusedError(host, EXCLUDED);
    if (host.endsWith('.invalid'))
      throw new NetError('dns', `${host} has no address: .invalid names never do`);
    const addresses = await this.addressBook.addressesOf(host);
    return this.permitted(
      host,
      () => host,
      addresses,
      () => undefined,
    );
  }

  /** Tries the addresses in turn, since a name may have one that does not answer. */
  async connect(destination: Connection, timeoutMs: number, signal: AbortSignal): Promise<Socket> {
    let firstFailure: unknown;
    for (const address of (await this.route(destination, false, signal)).slice(0, ADDRESSES_TRIED)) {
      try {
        const socket = await dial(address, destination.port, timeoutMs, signal);
        if (firstFailure) this.lastReached.set(formatEndpoint(destination), address);
        return socket;
      } catch (error) {
        signal.throwIfAborted();
        firstFailure ??= error;
      }
    }
    throw firstFailure;
  }

  private permitted(
    host: string,
    place: () => string,
    addresses: readonly string[],
    check: (address: string) => Denial | undefined,
  ): [string, ...string[]] {
    const denials = addresses.map((address) => check(address) ?? this.scope.checkAddressClass(host, address));
    // An excluded machine is not reached by its other address either.
    const exclusion = addresses.find((address) => this.scope.excludesHost(address));
    const [first, ...rest] = addresses.filter((_, index) => !denials[index]);
    if (first !== undefined && exclusion === undefined) return [first, ...rest];

    const reason = `Its address ${exclusion} is excluded with --exclude`;
    const denial = exclusion === undefined ? denials[0] : undefined;
    throw new RefusedError(place(), denial ?? { reason, allowWith: null, planned: true });
  }

  private resolveExclusions(): Promise<void> {
    this.exclusionsResolved ??= forEachConcurrently(
      this.scope.excludedNames(),
      LOOKUPS_AT_ONCE,
      async (name) => {
        try {
          for (const address of await this.addressBook.addressesOf(name))
            this.scope.excludeAddressOf(name, address);
        } catch (error) {
          if (!(error instanceof NetError)) throw error;
        }
      },
    ).then(() => {
      this.hasExclusionsPending = false;
    });
    return this.exclusionsResolved;
  }
}

/** One address of each family. */
export function onePerFamily(addresses: readonly string[]): string[] {
  const ipv4 = addresses.find((address) => isIPv4(address));
  const ipv6 = addresses.find((address) => !isIPv4(address));
  return [ipv4, ipv6].filter((address) => address !== undefined);
}
