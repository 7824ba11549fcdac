import { addressAt, isAddress } from '../../platform/net/address.js';
import { parseExcludeRule, parseScopeRule, RuleSet } from '../../platform/net/rules.js';
import { denyForbiddenAddress } from '../../platform/net/scope.js';
import { formatTarget, type Target } from '../../platform/net/target.js';
import type { Project } from '../../shared/contracts/project.js';
import { ParapetError } from '../../shared/support/errors.js';
import { listSome } from '../../shared/support/text.js';

// These refuse what can be told without DNS. The gate judges every connection again.

export function assertNotRestricted(targets: readonly Target[], allowRestricted: readonly string[]): void {
  const allowed = new RuleSet(allowRestricted.map(parseScopeRule));
  for (const target of targets) {
    const ends =
      target.kind === 'range'
        ? [target.range.first, target.range.last].map((value) => addressAt(target.range.family, value))
        : [target.host];
    const denials = ends.map((host) => (isAddress(host) ? denyForbiddenAddress(host, allowed) : undefined));
    if (denials.every(Boolean)) throw new ParapetError(`Refused: ${denials[0]?.reason}.`);
  }
}

export function assertAllowed(targets: readonly Target[], { name, rules }: Project): void {
  if (rules.allow.length === 0) return;
  const entries = rules.allow.map(parseScopeRule);
  const allowed = new RuleSet(entries);
  const listsAddresses = entries.some(({ host, range }) => range || (host && isAddress(host)));

  const outside = targets.filter((target) => {
    if (target.kind === 'range') return !listsAddresses;
    return allowed.forHost(target.host).length === 0 && (isAddress(target.host) || !listsAddresses);
  });
  if (outside.length === 0) return;
  const hosts = outside.map((target) => (target.kind === 'range' ? formatTarget(target) : target.host));
  throw new ParapetError(
    `The allow-list of project "${name}" does not cover ${listSome([...new Set(hosts)], 5)}. ` +
      'Its owner can change it with "parapet projects set".',
  );
}

const FILE_ENDING =
  /(?:^|\.)(?:php|aspx?|jsp|cgi|do|html?|pdf|zip|js|css|json|xml|txt|csv|png|jpe?g|gif|svg)$/;

/** `admin` and `*.pdf` are read as hosts, and would leave unprotected the very pages that they were meant for. */
export function assertExclusionsAreMeant(entries: readonly string[], targets: readonly Target[]): void {
  const hosts = targets.flatMap((target) => (target.kind === 'range' ? [] : [target.host]));
  // In a range, a bare name can stand for one of its addresses.
  const hasRange = hosts.length < targets.length;
  for (const entry of entries) {
    const rule = parseExcludeRule(entry);
    const name = rule.host ?? rule.under ?? '';
    const isBareWord = /^[^.:]+$/.test(name) && name !== 'localhost' && !hasRange;
    if (!isBareWord && !FILE_ENDING.test(name)) continue;
    const rules = new RuleSet([rule]);
    if (hosts.some((host) => rules.forHost(host).length > 0)) continue;
    throw new ParapetError(
      `--exclude "${entry}" names no host of this scan. For a path, write "/${entry.trim()}".`,
    );
  }
}
