import { type Destination, destinationOf } from '../../platform/net/host.js';
import {
  parseExcludeRule,
  parseScopeRule,
  type Rule,
  RuleSet,
  ruleOfTarget,
} from '../../platform/net/rules.js';
import { parseTarget } from '../../platform/net/target.js';
import { canonicalPlace } from '../../scanner/places/fingerprint.js';
import { isUrl, siteOf } from '../../scanner/places/location.js';
import type { Finding } from '../../shared/contracts/finding.js';
import type { Report } from '../../shared/contracts/report.js';
import { ParapetError } from '../../shared/support/errors.js';

/**
 * Returns a way to tell whether a finding that was not retested lay in a report's scope. The store lists only those of
 * the scan's targets, while a baseline may hold anything. What `--exclude` names is out of scope either way.
 */
export function scopeTestOf({ scan, scope, findings }: Report): (finding: Finding) => boolean {
  const listed = new Set(findings.map(({ id }) => id));
  const excluded = rulesOf(scope.excluded, parseExcludeRule);
  const targets = rulesOf(scan.kind === 'scan' ? scan.targets : [], (text) =>
    ruleOfTarget(parseTarget(text)),
  );
  const added = rulesOf(scope.included, parseScopeRule);

  const isOfTargets = ({ step, asset, location }: Finding): boolean => {
    if (scan.kind !== 'scan' || step === null) return false;
    if (asset !== null) return asset.replace(/:\d+$/, '') === scan.asset;
    const site = siteOf(location);
    if (!site) return scan.targets.some((target) => location.startsWith(target));
    return [location, location.replace('//www.', '//')].some(
      (place) => fits(targets, place) || fits(added, place),
    );
  };
  return (finding) => {
    const places = finding.places.length > 0 ? finding.places : [finding.location];
    const here = places.map((place) => (finding.asset === null ? place : onTarget(place, scan.targets)));
    return (listed.has(finding.id) || isOfTargets(finding)) && !here.every((place) => fits(excluded, place));
  };
}

/** Why a finding was not retested, and the flag that would have it tested where the reason names none. */
export function whyUntested(finding: Finding, { scan, withheld }: Report): string {
  const reason = (finding.change_reason ?? 'No reason was recorded').replace(/\.$/, '');
  if (/\s\(?--?[a-z]/i.test(reason) || scan.kind !== 'scan') return `${reason}.`;
  const { step, location, asset } = finding;
  if (step !== null && !scan.steps.some(({ id }) => id === step)) return `${reason}. Add ${step} to --steps.`;

  const [endpoint, path] = canonicalPlace(location);
  const flag = withheld.find(({ url, allow_with }) => {
    const [ownEndpoint, ownPath] = canonicalPlace(url);
    return allow_with !== null && ownPath === path && (asset !== null || ownEndpoint === endpoint);
  })?.allow_with;
  return flag ? `${reason}. Its request was withheld; ${flag} allows it.` : `${reason}.`;
}

function fits(rules: RuleSet, place: string): boolean {
  const site = siteOf(place);
  if (!site) return false;
  if (site.port === undefined) return rules.coversHost(site.host);
  const destination: Destination = isUrl(place)
    ? destinationOf(new URL(place))
    : { host: site.host, port: site.port };
  return rules.matches(destination);
}

/** An asset may have been at another address. */
function onTarget(place: string, [target = '']: readonly string[]): string {
  return isUrl(place) && isUrl(target) ? new URL(target).origin + new URL(place).pathname : place;
}

/** A report also names files among its targets, and may have had a secret cut out of a rule. */
function rulesOf(texts: readonly string[], parse: (text: string) => Rule): RuleSet {
  return new RuleSet(
    texts.flatMap((text) => {
      try {
        return [parse(text)];
      } catch (error) {
        if (error instanceof ParapetError) return [];
        throw error;
      }
    }),
  );
}
