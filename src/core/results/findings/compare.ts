import { isAtOrAbove } from '../../scanner/intel/versions.js';
import { canonicalPlace, familyOf, holdsRoute } from '../../scanner/places/fingerprint.js';
import { siteOf } from '../../scanner/places/location.js';
import { includesRoute, namedRouteOf, pairsInUrl, routeOf, wasSeenOn } from '../../scanner/places/route.js';
import type { Coverage } from '../../shared/contracts/coverage.js';
import { type Finding, wasSeen } from '../../shared/contracts/finding.js';
import type { Report } from '../../shared/contracts/report.js';
import { groupBy } from '../../shared/support/group.js';
import { mostUrgentFirst } from './describe.js';
import { continues, gathers } from './gathered.js';
import { doubtsBetween, type SeenPage } from './same-pages.js';

/** What a comparison needs of an earlier finding. If the whole finding is given, it can be listed too. */
export interface Earlier extends Pick<Finding, 'fingerprint' | 'change'> {
  whole?: Finding;
}

export interface EarlierScan {
  findings: readonly Earlier[];
  /** The identities that the scan was signed in as. */
  identities: readonly string[];
  urls: readonly SeenPage[];
}

/** A report's findings with `change` relative to earlier findings, and the earlier ones that it did not see. */
export function compareFindings({ findings, identities, urls }: EarlierScan, report: Report): Finding[] {
  const earlier = carriedOver(findings, report.findings.filter(wasSeen));
  const before = groupBy(earlier, ({ fingerprint }) => familyOf(fingerprint));
  const now = groupBy(report.findings, ({ fingerprint }) => familyOf(fingerprint));

  const isPresent = (finding: Finding): boolean =>
    report.scan.kind === 'project' ? finding.change !== 'resolved' : wasSeen(finding);
  const seen = report.findings.filter(isPresent).map((finding): Finding => {
    const change = changeOf(finding, before.get(familyOf(finding.fingerprint)) ?? []);
    return { ...finding, change, change_reason: null };
  });

  // Another identity is shown different pages at the same URLs.
  const isSameVisitor = identities.join() === report.scope.identities.join();
  const wasRetested = retestsIn(report);
  const doubtAbout = doubtsBetween(urls, report.urls, report.scan.asset !== null);
  const whyNotResolved = (finding: Finding): string | undefined => {
    if (!isSameVisitor) return 'The two scans were not signed in alike';
    return wasRetested(finding) ? doubtAbout(finding) : 'The check did not run there to its end';
  };
  const unseen = earlier.flatMap((one): Finding[] => {
    const { fingerprint, change, whole } = one;
    const stored = (now.get(familyOf(fingerprint)) ?? []).filter((finding) => isSame(one, finding));
    if (change === 'resolved' || stored.some(isPresent)) return [];
    if (stored.length > 0) return stored;
    if (!whole) return [];
    const doubt = whyNotResolved(whole);
    const verdict =
      doubt === undefined
        ? ({
            change: 'resolved',
            change_reason: 'The check ran there again, and no longer shows it',
          } as const)
        : ({ change: 'not_retested', change_reason: doubt } as const);
    return [{ ...whole, ...verdict, suppression: null, retest: null }];
  });
  return [...seen, ...new Set(unseen)].sort(mostUrgentFirst);
}

/** A finding from before there were routes may lie on several, and is known only if each of them was. */
function changeOf(finding: Finding, family: readonly Earlier[]): Finding['change'] {
  const same = family.filter((one) => isSame(one, finding));
  const isKnown = (route: string): boolean =>
    same.some(({ fingerprint, whole }) =>
      holdsRoute(fingerprint) ? includesRoute(whole?.route ?? '', route) : !whole || wasSeenOn(route, whole),
    );
  if (same.length === 0 || !routesOf(finding).every(isKnown)) return 'new';
  return same.every(({ change }) => change === 'resolved') ? 'reopened' : 'unchanged';
}

function routesOf({ fingerprint, route, location, places, parameter }: Finding): string[] {
  if (route === undefined || holdsRoute(fingerprint)) return [];
  const [, path] = canonicalPlace(location);
  // The places of stored XSS are the pages that show it.
  const inputs = places.filter((place) => canonicalPlace(place)[1] === path);
  return [route, ...inputs.map((place) => namedRouteOf(pairsInUrl(place), parameter))].filter(Boolean);
}

/** Compares two findings of one family. Either may have its old fingerprint without a route. */
function isSame({ fingerprint, whole }: Earlier, finding: Finding): boolean {
  const isEqual = fingerprint === finding.fingerprint;
  if (holdsRoute(fingerprint)) {
    if (holdsRoute(finding.fingerprint)) return isEqual;
    return whole?.route !== undefined && wasSeenOn(whole.route, finding);
  }
  if (!whole || finding.route === undefined) return isEqual;
  return (
    (isEqual || holdsRoute(finding.fingerprint)) &&
    [finding.route, ...routesOf(finding)].some((route) => wasSeenOn(route, whole))
  );
}

/** Earlier findings under the fingerprints that their places have now. */
function carriedOver(earlier: readonly Earlier[], seen: readonly Finding[]): Earlier[] {
  const fingerprints = new Set(seen.map(({ fingerprint }) => fingerprint));
  const byCheck = groupBy(seen, ({ check }) => check);
  return earlier.flatMap((one) => {
    const { whole } = one;
    if (!whole || !gathers(whole.check) || fingerprints.has(one.fingerprint)) return [one];
    const heirs = (byCheck.get(whole.check) ?? []).filter((finding) => continues(finding, whole));
    return heirs.length > 0 ? heirs.map(({ fingerprint }) => ({ ...one, fingerprint })) : [one];
  });
}

/** Retest results for findings that the scan did not retest itself. Only a complete scan's coverage is trusted. */
function retestsIn({ scan, coverage, technologies }: Report): (finding: Finding) => boolean {
  const byCheck = groupBy(
    coverage.flatMap((entry) =>
      entry.status === 'completed' ? entry.checks.map((check) => ({ check, entry })) : [],
    ),
    ({ check }) => check,
  );
  return (finding) => {
    const isElsewhere = finding.asset !== null && finding.asset !== scan.asset;
    if (scan.status !== 'completed' || isElsewhere || finding.places.length === 0) return false;
    if (finding.step !== null && finding.component) return isUpgraded(finding, technologies);
    const entries = byCheck.get(finding.check) ?? [];
    return finding.places.every((place) => entries.some(({ entry }) => covers(entry, place, finding)));
  };
}

/** Whether the product of a version match now shows a version that has the fix, and no other. */
function isUpgraded({ component, location, asset }: Finding, technologies: Report['technologies']): boolean {
  const fixedIn = component?.fixed_version;
  const [endpoint] = canonicalPlace(location);
  const same = technologies.filter(
    ({ name, place }) =>
      name === component?.name && (asset !== null || canonicalPlace(place)[0] === endpoint),
  );
  return !!fixedIn && same.length > 0 && same.every(({ version }) => isAtOrAbove(version ?? '', fixedIn));
}

/** Coverage names a place as `URL`, `METHOD URL`, `METHOD URL (input)` or `host:port`. */
function covers(entry: Coverage, place: string, { asset, parameter, step, route }: Finding): boolean {
  const [, covered = '', input] = /^(?:[A-Z]+ )?(\S+)(?: \((.*)\))?$/.exec(entry.place) ?? [];
  if (!siteOf(covered) || (input !== undefined && input !== parameter)) return false;
  if ((input !== undefined || route !== undefined) && !isSamePage(covered, place, parameter, route))
    return false;
  const [[endpoint, path], [ownEndpoint, ownPath]] = [canonicalPlace(covered), canonicalPlace(place)];
  // Signatures are tried a folder at a time.
  const isFolderOfIt =
    step === 'vuln_scan' && input === undefined && `${ownPath}/`.startsWith(path && `${path}/`);
  return (asset !== null || endpoint === ownEndpoint) && (path === ownPath || isFolderOfIt);
}

/** Compares two URLs with the same path. The part of a route that is in a body cannot be told from them. */
function isSamePage(a: string, b: string, parameter: string | null, route = ''): boolean {
  const names = route.split('&').map((term) => term.replace(/=.*/, ''));
  const pageOf = (url: string): string => {
    const pairs = pairsInUrl(url);
    return namedRouteOf(pairs, parameter) + routeOf(pairs.filter(([name]) => names.includes(name)));
  };
  return pageOf(a) === pageOf(b);
}
