import { compareNaturally } from '../../shared/support/text.js';
import { distinct } from '../fixes/fix.js';

const PRE_RELEASE = /(?:~|[-.]?(?:alpha|beta|rc|pre|dev))[\w.]{0,20}$/i;
const MAX_BRANCHES = 20;

/** A flaw may be fixed on several branches, as in `2.12.2, 2.15.0`. The lowest comes first. */
export function branchesOf(listed: string): string[] {
  const versions = listed.split(/,|\|\|/, MAX_BRANCHES).map((fix) => fix.replace(/^[\s>=~^]+/, '').trim());
  return distinct(versions).sort(compareVersions);
}

/** The lowest of the named versions that has the fix of every flaw. */
export function lowestWithAll(flaws: readonly string[][], installed: string | null): string | undefined {
  const fixable = flaws.filter((fixes) => fixes.length > 0);
  // With the installed branch unknown, only a flaw's last fix is sure to be an upgrade.
  const firstAbove = (fixes: string[], version: string | null): string =>
    fixes.find((fix) => version !== null && compareVersions(fix, version) > 0) ?? fixes.at(-1) ?? '';
  const highest = (versions: string[]): string | undefined => versions.sort(compareVersions).at(-1);

  let target = highest(fixable.map((fixes) => firstAbove(fixes, installed)));
  while (target !== undefined) {
    const version = target;
    const open = fixable.filter((fixes) => !isFixedAt(version, fixes));
    if (open.length === 0) break;
    target = highest(open.map((fixes) => firstAbove(fixes, version)));
  }
  return target;
}

/** A fix backported to an old branch does not imply that later branches have it. */
function isFixedAt(version: string, fixes: readonly string[]): boolean {
  const branchOf = (text: string): string => text.split('.', 2).join('.');
  return fixes.some(
    (fix) =>
      compareVersions(fix, version) <= 0 && (fix === fixes.at(-1) || branchOf(fix) === branchOf(version)),
  );
}

/** Numbers by value, an epoch first, and a pre-release before its release. */
function compareVersions(a: string, b: string): number {
  const epochOf = (version: string): number => Number(/^(\d{1,9}):/.exec(version)?.[1] ?? 0);
  const releaseOf = (version: string): string => version.replace(/^(?:v|\d+:)/, '').replace(PRE_RELEASE, '');
  return (
    epochOf(a) - epochOf(b) ||
    compareNaturally(releaseOf(a), releaseOf(b)) ||
    Number(PRE_RELEASE.test(b)) - Number(PRE_RELEASE.test(a)) ||
    compareNaturally(a, b)
  );
}
