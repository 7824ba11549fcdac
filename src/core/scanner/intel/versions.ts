/** A version, taken apart so that it can be ordered. */
export interface Version {
  numbers: number[];
  /** As in OpenSSL's `1.0.2k`, which follows `1.0.2`. */
  letters: string;
  /** Its place in `STAGES`, then its numbers. Empty for a release. */
  preRelease: number[];
  /** As in OpenSSH's `9.3p2` and Jetty's `9.4.57.v20241219`: the same release, with more to it. */
  update: number | undefined;
}

const STAGES = [
  'dev|snapshot|canary|next',
  'alpha|a(?=\\.?\\d)',
  'beta|b(?=\\.?\\d)',
  'milestone|m(?=\\d)',
  'pre',
  'rc|cr',
];
const PRE_RELEASE = new RegExp(
  String.raw`^[-._~]?(?:${STAGES.map((stage) => `(${stage})`).join('|')})(?![a-z])[-._]?([\d.]*)`,
);
const UPDATE = /^(?:[-._]?p|\.v)(\d{1,14})/;
const LETTERS = /^z?[a-z](?![a-z\d])/;

/** What follows the parts above, such as a packager's `-3ubuntu1` or `-fips`, plays no part in the order. */
export function parseVersion(text: string): Version | undefined {
  const [, release, rest = ''] = /^v?(\d{1,14}(?:\.\d{1,14}){0,7})(.*)/.exec(text.trim().toLowerCase()) ?? [];
  if (release === undefined) return undefined;
  const update = UPDATE.exec(rest)?.[1];
  const preRelease = preReleaseIn(rest);
  return {
    numbers: numbersIn(release),
    letters: (preRelease.length === 0 && LETTERS.exec(rest)?.[0]) || '',
    preRelease,
    update: update === undefined ? undefined : Number(update),
  };
}

export function compareVersions(a: Version, b: Version): number {
  return (
    compareReleases(a, b) ||
    Number(b.preRelease.length > 0) - Number(a.preRelease.length > 0) ||
    compareNumbers(a.preRelease, b.preRelease) ||
    (a.update ?? -1) - (b.update ?? -1)
  );
}

/** Without regard to pre-releases and updates. */
export function compareReleases(a: Version, b: Version): number {
  return (
    compareNumbers(a.numbers, b.numbers) || Number(a.letters > b.letters) - Number(a.letters < b.letters)
  );
}

/** False where either is no version. */
export function isAtOrAbove(version: string, bound: string): boolean {
  const [a, b] = [parseVersion(version), parseVersion(bound)];
  return a !== undefined && b !== undefined && compareVersions(a, b) >= 0;
}

function preReleaseIn(text: string): number[] {
  const [, ...groups] = PRE_RELEASE.exec(text) ?? [];
  const numbers = groups.pop();
  return numbers === undefined ? [] : [groups.findIndex(Boolean), ...numbersIn(numbers)];
}

function numbersIn(text: string): number[] {
  return text.split('.').filter(Boolean).map(Number);
}

function compareNumbers(a: readonly number[], b: readonly number[]): number {
  for (let index = 0; index < Math.max(a.length, b.length); index++) {
    const difference = (a[index] ?? 0) - (b[index] ?? 0);
    if (difference !== 0) return difference;
  }
  return 0;
}
