import type { Refusal } from '../../shared/contracts/observations.js';
import { isAddress } from './address.js';
import type { Resolve } from './dns.js';
import { NetError } from './errors.js';

const RECHECK_AFTER_MS = 30_000;

interface Resolution {
  addresses: Promise<string[]>;
  settled?: string[];
  checkedAt: number;
}

/**
 * Holds each name to its first answer for the length of a scan. A later answer that points elsewhere is
 * logged and never used, so a DNS server cannot steer the scan to another machine.
 */
export class AddressBook {
  private readonly entries = new Map<string, Resolution>();

  constructor(
    private readonly resolve: Resolve,
    private readonly onRefusal: (refusal: Refusal) => void,
    private readonly signal: AbortSignal,
  ) {}

  /** The addresses, unless the resolver has to be asked or waited for. */
  known(host: string): string[] | undefined {
    const entry = this.entries.get(host);
    if (!entry) return isAddress(host) ? [host] : undefined;
    return isStale(entry) ? undefined : entry.settled;
  }

  /** @param recheck Ask again now, as after a redirect. */
  async addressesOf(host: string, recheck = false): Promise<string[]> {
    if (isAddress(host)) return [host];
    const entry = this.entries.get(host);
    if (!entry) return this.firstAnswer(host);

    const addresses = await entry.addresses;
    entry.settled = addresses;
    if (recheck || isStale(entry)) {
      entry.checkedAt = performance.now();
      await this.logChanges(host, addresses);
    }
    return addresses;
  }

  private firstAnswer(host: string): Promise<string[]> {
    const addresses = this.resolve(host, this.signal);
    this.entries.set(host, { addresses, checkedAt: performance.now() });
    addresses.catch(() => this.entries.delete(host));
    return addresses;
  }

  private async logChanges(host: string, pinned: readonly string[]): Promise<void> {
    const current = await this.resolve(host, this.signal).catch((error: unknown) => {
      if (error instanceof NetError || this.signal.aborted) return pinned;
      throw error;
    });
    for (const address of current.filter((candidate) => !pinned.includes(candidate))) {
      const reason = `The DNS answer for ${host} changed to this address; the scan kept to ${pinned[0]}`;
      this.onRefusal({ place: address, reason, found_on: host, allow_with: null });
    }
  }
}

function isStale({ checkedAt }: Resolution): boolean {
  return performance.now() - checkedAt > RECHECK_AFTER_MS;
}
