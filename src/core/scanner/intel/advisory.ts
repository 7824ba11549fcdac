import type { Severity } from '../../shared/contracts/finding.js';
import type { Software } from './software.js';
import { compareReleases, compareVersions, parseVersion, type Version } from './versions.js';

/** The check that stands for every advisory. A finding's own check is its advisory's id. */
export const KNOWN_VULNERABILITIES = 'known-vulnerabilities';

export const WINDOWS = 'microsoft:windows';

/** The versions within every bound that is given. */
export interface VersionRange {
  /** With its pre-releases. */
  from?: string;
  above?: string;
  /** With its updates, unless it names one. */
  through?: string;
  below?: string;
  exactly?: string;
  /** Builds that are fixed although their version is in the range. */
  except?: string[];
  edition?: string;
  /** Affected only on one of these systems, or only beside one of these products. As `vendor:product`. */
  systems?: string[];
  beside?: string[];
}

/** One flaw of one product. */
export interface Advisory {
  /** The CVE, where it has one. */
  id: string;
  source: string;
  /** Follows the product's name. */
  title?: string;
  description: string;
  severity: Severity;
  cvss: number | null;
  vector: string | null;
  cwe: number[];
  references: string[];
  ranges: VersionRange[];
  /** The fixed version, where the ranges do not give one. */
  fixedIn?: string;
}

export interface AdvisoryMatch {
  advisory: Advisory;
  range: VersionRange;
  fixedIn: string | null;
}

export function isCve(id: string): boolean {
  return /^CVE-\d{4}-\d{4,19}$/.test(id);
}

export function matchOf(advisory: Advisory, software: Software): AdvisoryMatch | undefined {
  const ranges = advisory.ranges.filter((range) => fits(range, software));
  const rangeOf = (version: string): VersionRange | undefined =>
    ranges.find((range) => holds(range, version));
  const range = software.version === null ? undefined : rangeOf(software.version);
  if (!range) return undefined;

  // The end of one range may lie in the next.
  let last: VersionRange = range;
  for (let next: VersionRange | undefined = range; next; next = next.below ? rangeOf(next.below) : undefined)
    last = next;
  return { advisory, range, fixedIn: last.below ?? advisory.fixedIn ?? null };
}

export function describeRange({ from, above, through, below, exactly }: VersionRange): string {
  if (exactly !== undefined || (from !== undefined && from === through)) return `version ${exactly ?? from}`;
  const bounds = { from, after: above, 'up to': through, before: below };
  const words = Object.entries(bounds).flatMap(([word, bound]) => (bound ? [`${word} ${bound}`] : []));
  return `versions ${words.join(' and ')}`;
}

function fits({ systems, edition }: VersionRange, { system, product, version }: Software): boolean {
  const ownEdition = version === null ? undefined : product?.editionOf?.(version);
  if (edition !== undefined && ownEdition !== undefined && edition !== ownEdition) return false;
  if (!systems || system === undefined) return true;
  return systems.some((one) => one.startsWith(WINDOWS) === (system === 'windows'));
}

export function holds({ from, above, through, below, exactly, except }: VersionRange, text: string): boolean {
  const version = parseVersion(text);
  if (!version || except?.includes(text)) return false;
  const within = (bound: string | undefined, test: (bound: Version) => boolean): boolean => {
    const parsed = bound === undefined ? undefined : parseVersion(bound);
    return bound === undefined || (parsed !== undefined && test(parsed));
  };
  // A plain release stands for its pre-releases and updates too.
  const compare = (bound: Version): number =>
    bound.preRelease.length === 0 && bound.update === undefined
      ? compareReleases(version, bound)
      : compareVersions(version, bound);
  return (
    within(from, (bound) => compare(bound) >= 0) &&
    within(above, (bound) => compare(bound) > 0) &&
    within(through, (bound) => compare(bound) <= 0) &&
    within(below, (bound) => compareVersions(version, bound) < 0) &&
    within(exactly, (bound) => compareVersions(version, bound) === 0)
  );
}
