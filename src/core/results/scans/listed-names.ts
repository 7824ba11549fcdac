import { hostOf } from '../../platform/net/host.js';
import { nameIn } from '../../scanner/dns/name.js';
import { linesOfNames } from '../../scanner/dns/read-names.js';
import {
  domainsOf,
  enclosingDomain,
  isDomainName,
  registeredDomainOf,
} from '../../scanner/engine/domains.js';
import type { Plan } from '../../scanner/engine/plan.js';
import { runsStep } from '../../scanner/engine/plan.js';
import { findStepId } from '../../shared/catalogue/steps.js';
import type { ScanRequest } from '../../shared/contracts/request.js';
import { ParapetError } from '../../shared/support/errors.js';
import { listSome, plural, truncate } from '../../shared/support/text.js';

const MAX_NAMES = 1_000_000;

/** A list given without a target is only resolved, since nobody has named a host to scan. */
export function withTargetsOfList(request: ScanRequest): ScanRequest {
  const { targets, subdomains = [], steps = ['subdomain_scan'], type, preset } = request;
  if (subdomains.length === 0 || targets.some((text) => text.trim() !== '')) return request;
  const looksUpOnly = steps.map(findStepId).every((id) => id === 'subdomain_scan' || id === 'passive_recon');
  if (type || preset || !looksUpOnly) {
    throw new ParapetError(
      'Without a target, a list of subdomains is only looked up, by subdomain_scan. For other steps, give the ' +
        "domain as the target, and put its names in scope with --scope '*.DOMAIN'.",
    );
  }
  return { ...request, steps, targets: domainsOfList(subdomains) };
}

function domainsOfList(given: readonly string[]): string[] {
  const names = given.flatMap((text) => entryOf(text) ?? []).filter(isDomainName);
  const domains = [...new Set(names.flatMap((name) => registeredDomainOf(name) ?? []))];
  if (domains.length > 0) return domains;
  throw new ParapetError('The list of subdomains holds no whole name, so give its domain as the target.');
}

/**
 * The plan with the names and words for the subdomain scan. A list widens no scope and adds no target.
 * `--wordlist` joins them where it is not for content discovery.
 */
export function withListedNames(plan: Plan, given: readonly string[]): Plan {
  const runs = plan.steps.includes('subdomain_scan');
  const isForPaths = runsStep(plan, 'content_discovery');
  const wordlist = runs && !isForPaths ? plan.wordlist : null;
  if (given.length === 0 && wordlist === null) return plan;
  if (!runs) return withNotices(plan, ['--subdomains has no effect, since subdomain_scan was not chosen.']);

  const { roots } = domainsOf(plan);
  if (roots.size === 0) throw new ParapetError('A list of subdomains needs a domain name as a target.');
  const entries = new Set<string>();
  const outside: string[] = [];
  const unusable: string[] = [];
  const take = (text: string, mayBeWord: boolean): void => {
    const entry = entryOf(text);
    if (entry === undefined) unusable.push(`"${truncate(text, 40)}"`);
    else if (enclosingDomain(entry, roots) !== undefined) entries.add(`${entry}.`);
    else if (mayBeWord || !entry.includes('.')) entries.add(entry);
    else outside.push(entry);
  };
  for (const text of given) take(text, false);
  for (const text of linesOfNames(wordlist?.content ?? '')) take(text, true);

  if (entries.size > MAX_NAMES)
    throw new ParapetError(`A list of subdomains holds at most ${plural(MAX_NAMES, 'name')}. Split it.`);
  const notices = [
    ...leftOut(outside, `not under ${listSome([...roots], 3)}`),
    ...leftOut(unusable, 'no host name'),
  ];
  if (entries.size === 0)
    throw new ParapetError(`The list of subdomains has no name to try. ${notices.join(' ')}`);
  return withNotices(
    { ...plan, subdomains: [...entries], wordlist: wordlist ? null : plan.wordlist },
    notices,
  );
}

/** Lists that other tools wrote have URLs, ports and wildcards in them. */
function entryOf(text: string): string | undefined {
  return nameIn(/^https?:\/\//i.test(text) && URL.canParse(text) ? hostOf(text) : text.replace(/:\d+$/, ''));
}

function leftOut(entries: readonly string[], why: string): string[] {
  return entries.length > 0 ? [`Left out of the subdomains, as ${why}: ${listSome(entries, 5)}.`] : [];
}

function withNotices(plan: Plan, notices: readonly string[]): Plan {
  return { ...plan, notices: [...plan.notices, ...notices] };
}
