import { threatFactsOf } from '../../../../shared/contracts/threat.js';
// What every format says of a finding.

import {
  type Finding,
  MANUAL_SOURCE,
  OWN_SOURCE,
  type Verdict,
} from '../../../../shared/contracts/finding.js';
import type { Subdomain } from '../../../../shared/contracts/observations.js';
import { dueOf, spaced } from './finding-rows.js';
import { capitalised, type Fact, factsOf, PRODUCT, sentence } from './statements.js';

export const VERDICT_NAMES: Record<Verdict, string> = {
  fixed: 'Fixed',
  still_there: 'Still there',
  cannot_tell: 'Cannot tell',
};

const SOURCE_NAMES = new Map([
  [OWN_SOURCE, PRODUCT],
  [MANUAL_SOURCE, 'Recorded by hand'],
]);

export function isResolved({ status, change }: Finding): boolean {
  return status === 'resolved' || change === 'resolved';
}

/** Whether a test showed the finding gone, as opposed to a person saying so. */
export function isShownGone({ change, verified }: Finding): boolean {
  return change === 'resolved' || verified === true;
}

/** Where a finding stands, in two or three words. */
export function stateOf(finding: Finding): string {
  const { status, change, accepted_until: until } = finding;
  if (isResolved(finding)) return isShownGone(finding) ? 'Resolved' : 'Resolved, not verified';
  if (status === 'false_positive') return 'False positive';
  if (status === 'accepted') return until ? `Accepted until ${until}` : 'Accepted';
  const isNotable = change === 'not_retested' || change === 'reopened';
  return capitalised(isNotable ? `${status}, ${spaced(change)}` : status);
}

function stateWithReason(finding: Finding): string {
  return [stateOf(finding), finding.status_reason].filter(Boolean).join(': ');
}

/** Why a finding that is not resolved is still no reason to fail a build. */
export function excuseOf(finding: Finding): string | undefined {
  const { status, suppression } = finding;
  if (status === 'accepted' || status === 'false_positive') return stateWithReason(finding);
  return suppression ? `Suppressed until ${suppression.expires}: ${suppression.reason}` : undefined;
}

export function placeOf({ location, parameter }: Pick<Finding, 'location' | 'parameter'>): string {
  return parameter ? `${location} (${parameter})` : location;
}

/** Everything but its texts, its evidence and its location. */
export function detailsOf(finding: Finding): Fact[] {
  const {
    retest,
    component,
    threat,
    suppression,
    original_severity: original,
    severity_reason: reason,
  } = finding;
  const isRetested = finding.change !== 'not_retested';
  const fixedIn = component?.fixed_version && `(fixed in ${component.fixed_version})`;
  return factsOf({
    Status: stateWithReason(finding),
    Route: finding.route,
    Confidence: capitalised(finding.confidence),
    Retest: retest && `${VERDICT_NAMES[retest.verdict]} on ${retest.at.slice(0, 10)}: ${retest.reason}`,
    [isRetested ? 'Shown by' : 'Not retested']: !retest && finding.change_reason,
    Severity: original && `Changed from ${original} to ${finding.severity}${reason ? `: ${reason}` : ''}`,
    Suppressed: suppression && `Until ${suppression.expires}: ${suppression.reason}`,
    Component: component && [component.name, component.version, fixedIn].filter(Boolean).join(' '),
    Weakness: finding.cwe.map((id) => `CWE-${id}`).join(', '),
    CVE: finding.cve.join(', '),
    CVSS: [finding.cvss?.toFixed(1), finding.cvss_vector].filter(Boolean).join(' '),
    Exploit: finding.exploit_available && 'Available',
    ...threatFactsOf(threat),
    Assignee: finding.assignee,
    Due: !isResolved(finding) && dueOf(finding),
    Seen: [...new Set([finding.first_seen_at, finding.last_seen_at].map((at) => at.slice(0, 10)))].join(
      ' to ',
    ),
    Source: finding.sources.map((source) => SOURCE_NAMES.get(source) ?? source).join(', '),
    Id: finding.id,
  });
}

/** A finding in one message, which never lets one that was not retested pass for a fresh sighting. */
export function messageOfFinding(finding: Finding): string {
  const notRetested = `Not retested, and last seen on ${finding.last_seen_at.slice(0, 10)}`;
  const parts = [
    `${finding.title} at ${placeOf(finding)}`,
    finding.change === 'not_retested' && [notRetested, finding.change_reason].filter(Boolean).join(': '),
    finding.evidence.summary,
  ];
  return parts.flatMap((part) => (part ? [sentence(part)] : [])).join(' ');
}

/** Only these may become links. */
export function isWebLink(reference: string): boolean {
  return /^https?:\/\/[^\s\p{C}]+$/u.test(reference) && URL.canParse(reference);
}

/** Where a name leads. */
export function destinationsOf({ addresses, aliases = [] }: Subdomain): string {
  const alias = aliases.at(-1);
  return (addresses.join(', ') || 'No address') + (alias ? ` (alias of ${alias})` : '');
}
