import { parse as parseDomain } from 'tldts';
import { isPrivateName } from '../../platform/external/private-names.js';
import { isAddress } from '../../platform/net/address.js';
import { parseScopeRule, RuleSet } from '../../platform/net/rules.js';
import { parseTarget, type Target } from '../../platform/net/target.js';
import type { Plan } from './plan.js';

/** Names that DNS never resolves. */
const NOT_IN_DNS = /\.(?:localhost|local|invalid)$/;

/** The names that reconnaissance is about. */
export interface Domains {
  /** The hosts of its targets. */
  hosts: readonly string[];
  /** Names are sought under these, none of which lies under another. */
  roots: ReadonlySet<string>;
  /** The registered domains that all of them belong to. */
  registered: ReadonlySet<string>;
}

const domainsByPlan = new WeakMap<Plan, Domains>();

export function isDomainName(host: string): boolean {
  return !isAddress(host) && !NOT_IN_DNS.test(host) && registeredDomainOf(host) !== null;
}

/** A name at a host of many tenants, such as `acme.github.io`, counts as a domain of its own. */
export function registeredDomainOf(host: string): string | null {
  return parseDomain(host, { allowPrivateDomains: true, validateHostname: false }).domain;
}

/** A URL, and a port of a private host, name one application rather than a domain. */
export function invitesRecon(target: Target): boolean {
  if (target.kind === 'range' || target.kind === 'url' || !isDomainName(target.host)) return false;
  return target.kind === 'host' || !isPrivateName(target.host);
}

export function domainsOf(plan: Plan): Domains {
  const domains = domainsByPlan.get(plan) ?? findDomains(plan);
  domainsByPlan.set(plan, domains);
  return domains;
}

/** The one of `domains` that a name is, or lies under. */
export function enclosingDomain(name: string, domains: ReadonlySet<string>): string | undefined {
  for (let at = 0; ; ) {
    if (domains.has(name.slice(at))) return name.slice(at);
    at = name.indexOf('.', at) + 1;
    if (at === 0) return undefined;
  }
}

/** Whether this scan's reconnaissance covers a name, which need not be in scope to be looked up. */
export function isReconSubject(name: string, plan: Plan): boolean {
  const { roots, registered } = domainsOf(plan);
  return registered.has(name) || enclosingDomain(name, roots) !== undefined;
}

export function parentOf(name: string): string {
  return name.slice(name.indexOf('.') + 1);
}

function findDomains(plan: Plan): Domains {
  const named = plan.targets
    .map(parseTarget)
    .filter((target) => plan.asksForRecon || invitesRecon(target))
    .flatMap((target) => (target.kind !== 'range' && isDomainName(target.host) ? [target.host] : []));
  const hosts = [...new Set(named)];
  const all = new Set([...hosts.map(withoutWww), ...wildcardDomains(plan)]);
  return {
    hosts,
    roots: new Set([...all].filter((name) => enclosingDomain(parentOf(name), all) === undefined)),
    registered: new Set([...all].flatMap((name) => registeredDomainOf(name) ?? [])),
  };
}

function withoutWww(host: string): string {
  return host.startsWith('www.') && isDomainName(parentOf(host)) ? parentOf(host) : host;
}

/** Any user can set `--scope`, so it must not make the server look up names that an allow-list keeps out. */
function wildcardDomains({ widenedBy, reach, rules }: Plan): string[] {
  const lists = [...(reach ? [reach] : []), ...(rules.allow.length > 0 ? [rules.allow] : [])];
  const limits = lists.map((entries) => new RuleSet(entries.map(parseScopeRule)));
  return widenedBy
    .flatMap((entry) => parseScopeRule(entry).under ?? [])
    .filter((domain) => isDomainName(domain))
    .filter((domain) => limits.every((limit) => limit.forHost(`*.${domain}`).length > 0));
}
