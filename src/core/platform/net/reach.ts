import { type AddressRange, classifyAddress, isAddress } from './address.js';
import type { Destination } from './host.js';
import { parseScopeRule, RuleSet } from './rules.js';

export const WHO_EXTENDS_REACH =
  'An admin can extend it in the Admin Panel, or with "parapet config set allow_list".';

export interface ReachDefinition {
  entries: readonly string[];
  /** The user chose the DNS server, so a listed name may stand for any address. */
  hasOwnResolver: boolean;
  /** A proxy looks a name up again, so the address that it had here proves nothing. */
  hasProxy: boolean;
}

/** What the server's allow-list lets a user who is no admin connect to. It does no I/O. */
export class Reach {
  private readonly all: RuleSet;
  private readonly exact: RuleSet;

  constructor(private readonly definition: ReachDefinition) {
    const rules = definition.entries.map(parseScopeRule);
    this.all = new RuleSet(rules);
    this.exact = new RuleSet(rules.filter(({ under }) => under === undefined));
  }

  get hasPaths(): boolean {
    return this.all.hasPaths;
  }

  allows(destination: Destination, address: string): boolean {
    return this.judge(destination.host, address, (rules, host) => rules.matches({ ...destination, host }));
  }

  /** Whatever address the host stands for. */
  allowsAsWritten(destination: Destination): boolean {
    return this.all.matches(destination);
  }

  allowsSomePort(host: string, address: string): boolean {
    return this.judge(host, address, (rules, name) => rules.forHost(name).length > 0);
  }

  allowsRange(range: AddressRange): boolean {
    return this.all.coversRange(range);
  }

  /** For a proxy or a resolver, which must be listed just as it is written. */
  lists(destination: Destination): boolean {
    return this.exact.matches(destination);
  }

  private judge(host: string, address: string, fits: (rules: RuleSet, host: string) => boolean): boolean {
    if (isAddress(host)) return fits(this.all, host);
    const { hasOwnResolver, hasProxy } = this.definition;
    // Anyone who may add a name under a listed domain could point it at the server itself.
    const byName = classifyAddress(address) === 'loopback' ? this.exact : this.all;
    return (!hasOwnResolver && fits(byName, host)) || (!hasProxy && fits(this.all, address));
  }
}
