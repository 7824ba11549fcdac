import type { VersionRange } from '../advisory.js';
import { parseVersion } from '../versions.js';

const MAX_LENGTH = 1000;

/** One version, or with `.x` or `.*` a whole branch. A commit's hash is neither. */
const VERSION = String.raw`v?(\d{1,9}(?:\.\d{1,9}){0,5}(?:(?:\.[x*]){1,3}|(?:[-.]?[a-z]{1,9}\.?\d{0,9})?))(?![\w*+]|\.\w)`;
const WHOLE_VERSION = new RegExp(`^${VERSION}$`, 'i');
const BRANCH = /(?:\.[x*])+$/i;

type Reading = readonly [pattern: RegExp, read: (first: string, second: string) => VersionRange];

const reading = (pattern: string, read: Reading[1]): Reading => [
  new RegExp(`^${pattern.replaceAll('V', VERSION).replaceAll(' ', ' ?')}`, 'i'),
  read,
];

/** The longer forms come first. */
const READINGS: readonly Reading[] = [
  reading('(?:>=|from) V ,? (?:<=|through) V', (from, end) => ({ ...startAt(from), ...through(end) })),
  reading('(?:>=|from) V ,? (?:<|before) V', (from, end) => ({ ...startAt(from), ...below(end) })),
  reading('> V ,? <= V', (above, end) => ({ above, ...through(end) })),
  reading('> V ,? < V', (above, end) => ({ above, ...below(end) })),
  reading('(?:from )?V (?:-|–|to|through|<=) V', (from, end) => ({ ...startAt(from), ...through(end) })),
  reading('V (?:<|before|prior to) V', (from, end) => ({ ...startAt(from), ...below(end) })),
  reading('V (?:and|or) (?:earlier|prior|below|before|older)', (end) => through(end)),
  reading('(?:<=|through|up to and including|up to) V', (end) => through(end)),
  reading('(?:<|before|prior to|earlier than) V', (end) => below(end)),
  reading('>= V', (from) => startAt(from)),
  reading('=? V', (one) => ({ ...startAt(one), ...through(one) })),
];
const FILLER = /^(?:[\s,;.]|and\b|all\b|versions?\b)+/i;

export function isVersion(text: string): boolean {
  return WHOLE_VERSION.test(text);
}

/**
 * Reads ranges that an assigner wrote out, such as `>= 9.0, < 9.2.10` or `5.7.19 and prior`. One word that is not
 * understood may reverse the meaning, so it leaves the whole text unread.
 */
export function writtenRanges(text: string): VersionRange[] {
  if (text.length > MAX_LENGTH) return [];
  const ranges: VersionRange[] = [];
  for (let rest = text.replace(/\s+/g, ' ').replace(FILLER, ''); rest !== ''; ) {
    const [pattern, read] = READINGS.find(([one]) => one.test(rest)) ?? [];
    const [whole, first = '', second = ''] = pattern?.exec(rest) ?? [];
    if (!read || !whole) return [];
    ranges.push(read(first, second));
    rest = rest.slice(whole.length).replace(FILLER, '');
  }
  return ranges;
}

export function startAt(version: string): VersionRange {
  return { from: plain(version).replace(BRANCH, '') };
}

/** Every version of `2.4.*` is less than `2.4.*`. */
export function below(version: string): VersionRange {
  return { below: BRANCH.test(version) ? nextOf(plain(version).replace(BRANCH, '')) : plain(version) };
}

export function through(version: string): VersionRange {
  return BRANCH.test(version) ? below(version) : { through: plain(version) };
}

/** The branch of `1.26.2` is `1.26`. */
export function branchOf(version: string): string {
  const numbers = parseVersion(version)?.numbers ?? [];
  return numbers.slice(0, Math.max(1, numbers.length - 1)).join('.');
}

/** After `1.26` comes `1.27`. */
export function nextOf(branch: string): string {
  return branch.replace(/\d+$/, (last) => String(Number(last) + 1));
}

function plain(version: string): string {
  return version.replace(/^v/i, '');
}
