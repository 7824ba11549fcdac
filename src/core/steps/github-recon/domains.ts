import { parse as parseDomain } from 'tldts';
import type { Plan } from '../../engine/plan.js';
import { isAddress } from '../../net/address.js';
import { parseScopeRule } from '../../net/rules.js';
import { parseTarget } from '../../net/target.js';

const byPlan = new WeakMap<Plan, Set<string>>();

/** The names to search for. One under another needs no search of its own, and no name is widened to its parent. */
export function searchedDomains(plan: Plan): ReadonlySet<string> {
  const domains = byPlan.get(plan) ?? (plan.steps.includes('github_recon') ? domainsOf(plan) : new Set());
  byPlan.set(plan, domains);
  return domains;
}

function domainsOf({ targets, widenedBy }: Plan): Set<string> {
  const hosts = [
    ...targets.map(parseTarget).flatMap((target) => (target.kind === 'range' ? [] : [target.host])),
    ...widenedBy.flatMap((entry) => parseScopeRule(entry).under ?? []),
  ];
  const names = new Set(hosts.filter((host) => !isAddress(host)).map(withoutWww));
  const hasParent = (name: string): boolean =>
    [...name.matchAll(/\./g)].some(({ index }) => names.has(name.slice(index + 1)));
  return new Set([...names].filter((name) => !hasParent(name)));
}

function withoutWww(host: string): string {
  const { subdomain, domain } = parseDomain(host, { allowPrivateDomains: true });
  return subdomain === 'www' && domain ? domain : host;
}
