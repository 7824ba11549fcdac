import { shellQuote } from '../../shared/support/text.js';
import { classifyAddress, isAddress } from './address.js';
import { DEFAULT_PORTS, type Destination, destinationOf, formatDestination } from './host.js';
import { PRINTER_PORTS } from './printer-ports.js';
import { Reach, type ReachDefinition, WHO_EXTENDS_REACH } from './reach.js';
import { parseExcludeRule, parseScopeRule, type Rule, RuleSet, ruleOfTarget } from './rules.js';
import { parseTarget } from './target.js';

/** Everything that decides where a scan may go, as text that can be stored. */
export interface ScopeDefinition {
  targets: readonly string[];
  /** What `--scope` and a port scan add to the targets. */
  include: readonly string[];
  exclude: readonly string[];
  /** The project's allow-list. Empty allows all. */
  allow: readonly string[];
  /** The server's allow-list, where it binds. Empty allows nothing. */
  reach?: ReachDefinition | null;
  /** The restricted addresses that an admin has allowed. */
  allowRestricted: readonly string[];
  /** The hosts that the user has confirmed being authorised to test. */
  authorized: readonly string[];
}

export interface Denial {
  reason: string;
  /** The flag that would allow it, where one would. */
  allowWith: string | null;
  /** The user asked for this, so it is a bound of the plan and not a gap in it. */
  planned: boolean;
}

export const EXCLUDED: Denial = { reason: 'Excluded with --exclude', allowWith: null, planned: true };
const OWN_LISTENER: Denial = { reason: "The scan's own callback listener", allowWith: null, planned: true };
const NOT_ALLOWED: Denial = { reason: "Outside the project's allow-list", allowWith: null, planned: true };

const OUT_OF_REACH: Denial = {
  reason: `Outside this server's allow-list. ${WHO_EXTENDS_REACH}`,
  allowWith: null,
  planned: false,
};

const PRINTER_PORT: Denial = {
  reason: 'A printer would print what is sent to this port. If a web server listens there, scan its URL',
  allowWith: null,
  planned: true,
};

/** Decides whether a destination may be contacted. It does no I/O. */
export class Scope {
  private readonly included: RuleSet;
  /** The endpoints that the user has said are web servers, by naming a URL of theirs as a target. */
  private readonly webServers: RuleSet;
  private readonly exclusions: Rule[];
  private readonly excluded: RuleSet;
  /** Applies to hosts given by address only: another name on a shared address is another site. */
  private readonly excludedByName = new RuleSet();
  private listeners = new RuleSet();
  private readonly allowed: RuleSet;
  private readonly reach: Reach | undefined;
  private readonly allowedRestricted: RuleSet;
  private readonly authorized: RuleSet;

  constructor(private readonly definition: ScopeDefinition) {
    const targets = definition.targets.map(parseTarget);
    this.included = new RuleSet([...targets.map(ruleOfTarget), ...definition.include.map(parseScopeRule)]);
    this.webServers = new RuleSet(targets.filter(({ kind }) => kind === 'url').map(ruleOfTarget));
    this.exclusions = definition.exclude.map(parseExcludeRule);
    this.excluded = new RuleSet(this.exclusions);
    this.allowed = new RuleSet(definition.allow.map(parseScopeRule));
    this.reach = definition.reach ? new Reach(definition.reach) : undefined;
    this.allowedRestricted = new RuleSet(definition.allowRestricted.map(parseScopeRule));
    this.authorized = new RuleSet(definition.authorized.map(parseScopeRule));
  }

  /** Whether two URLs of one origin can be judged differently. */
  get judgesPaths(): boolean {
    return [this.included, this.excluded, this.allowed, this.reach].some((rules) => rules?.hasPaths);
  }

  /** Judges a destination as written, before its name is resolved. */
  check(destination: Destination): Denial | undefined {
    return this.checkConnect(destination) ?? this.checkSending(destination);
  }

  /** Judges sending data to a destination that may be connected to. */
  checkSending(destination: Destination): Denial | undefined {
    const mayBePrinter = PRINTER_PORTS.has(destination.port) && !this.webServers.matches(destination);
    return mayBePrinter ? PRINTER_PORT : undefined;
  }

  /** Judges a connection on which nothing is sent. */
  checkConnect(destination: Destination): Denial | undefined {
    if (this.excluded.matches(destination) || this.excludedByName.matches(destination)) return EXCLUDED;
    if (this.listeners.matches(destination)) return OWN_LISTENER;
    if (destination.host.endsWith('.invalid')) {
      return { reason: 'Names under .invalid are never followed', allowWith: null, planned: false };
    }
    if (this.included.matches(destination)) return undefined;
    const origin = formatDestination({ ...destination, path: '' });
    return { reason: 'Out of scope', allowWith: `--scope ${shellQuote(origin)}`, planned: true };
  }

  /** Judges the port and address that a connection would really go to. */
  checkAddress(destination: Destination, address: string): Denial | undefined {
    const byAddress = address === destination.host ? destination : { ...destination, host: address };
    if (this.excluded.matches(byAddress)) return EXCLUDED;
    if (this.listeners.matches(byAddress)) return OWN_LISTENER;
    if (this.reach && !this.reach.allows(destination, address)) return OUT_OF_REACH;
    if (this.allowed.isEmpty || this.allowed.matches(destination) || this.allowed.matches(byAddress))
      return undefined;
    return NOT_ALLOWED;
  }

  /** Judges the kind of address that a host has, whatever the port. */
  checkAddressClass(host: string, address: string): Denial | undefined {
    if (classifyAddress(address) !== 'public') return denyForbiddenAddress(address, this.allowedRestricted);
    if (this.authorized.coversHost(host)) return undefined;
    const reason = `${address} is public, and nobody has confirmed being authorised to test it`;
    return { reason, allowWith: '--authorized', planned: false };
  }

  /** Whether the whole host is in scope, and not just some of its ports. */
  coversHost(host: string): boolean {
    return this.included.coversHost(host) && !this.excludesHost(host);
  }

  /** Whether the scope names the host at all, if only for one port. */
  concernsHost(host: string): boolean {
    return this.included.forHost(host).length > 0;
  }

  excludesHost(host: string): boolean {
    return this.excluded.coversHost(host) || this.excludedByName.coversHost(host);
  }

  excludedNames(): string[] {
    return [...new Set(this.exclusions.flatMap(({ host }) => (host && !isAddress(host) ? [host] : [])))];
  }

  /** Makes the exclusions of a name hold for its address too, as when it lies in a scanned range. */
  excludeAddressOf(name: string, address: string): void {
    for (const rule of this.exclusions) {
      if (rule.host === name) this.excludedByName.add({ ...rule, host: address });
    }
  }

  /** Puts the scan's callback listener out of its own reach. */
  keepOut(listener: Rule): void {
    this.listeners.add(listener);
  }

  /** A scope of one further origin, which is used and not tested. Every other rule holds for it. */
  ofProvider(url: URL): Scope {
    const authorized = [destinationOf(url).host];
    const scope = new Scope({ ...this.definition, targets: [], include: [url.origin], authorized });
    scope.listeners = this.listeners;
    return scope;
  }

  /** Adds to the scope an origin that a target's first redirect led to. */
  admit(origin: string, redirectedFrom: string): void {
    const { scheme, host, port } = destinationOf(new URL(origin));
    this.included.add({ scheme, host, ports: new Set([port]) });
    if (this.authorized.coversHost(destinationOf(new URL(redirectedFrom)).host))
      this.authorized.add({ host });
  }
}

/** Denies the addresses that no flag opens: those of no single host, and restricted ones not allowed. */
export function denyForbiddenAddress(address: string, allowedRestricted: RuleSet): Denial | undefined {
  const deny = (reason: string): Denial => ({ reason, allowWith: null, planned: false });
  const kind = classifyAddress(address);
  if (kind === 'unusable')
    return deny(`${address} is not the address of one host; for this machine, use 127.0.0.1`);
  if (kind !== 'restricted' || allowedRestricted.coversHost(address)) return undefined;
  return deny(
    `${address} is a link-local or cloud metadata address. ` +
      `An admin can allow it with "parapet config set allow_restricted ${address}"`,
  );
}

/** A site must not lead its sign-in into a network that is more private than its own. */
export function denyLeadingInward(
  { origin }: URL,
  addresses: readonly string[],
  ofSite: readonly string[],
): Denial | undefined {
  const depthOf = (address: string): number => ['private', 'loopback'].indexOf(classifyAddress(address));
  if (Math.max(...addresses.map(depthOf)) <= Math.min(...ofSite.map(depthOf))) return undefined;
  const reason = 'The sign-in leads into a more private network than that of the site';
  return { reason, allowWith: `--scope ${shellQuote(origin)}`, planned: false };
}

/** Whether a redirect only moves the same site to `https` or to `www.`. */
export function isSameSiteRedirect(fromUrl: URL, toUrl: URL): boolean {
  const from = destinationOf(fromUrl);
  const to = destinationOf(toUrl);
  const isUpgrade = from.scheme === 'http' && to.scheme === 'https';
  if (to.host === from.host) return isUpgrade;
  if (to.host !== `www.${from.host}`) return false;
  return isUpgrade || (to.scheme === from.scheme && [from.port, DEFAULT_PORTS[to.scheme]].includes(to.port));
}
