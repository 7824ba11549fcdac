import { isAddress } from '../../../platform/net/address.js';
import { fingerprintOf } from '../../../scanner/places/fingerprint.js';
import { isUrl } from '../../../scanner/places/location.js';
import { namedRouteOf, pairsInUrl } from '../../../scanner/places/route.js';
import type {
  Component,
  Confidence,
  Evidence,
  ReportedFlaw,
  Severity,
} from '../../../shared/contracts/finding.js';
import { bestRating, type Rating } from '../../../shared/cvss.js';
import { plural } from '../../../shared/support/text.js';
import { locationOf, type ReportedPlace } from './place.js';
import { BadRecord, type Claim, type ScanSubject } from './record.js';
import { oneLine, scrubEvidence, scrubUrl, tidy } from './scrub.js';

export const MAX_NAME_LENGTH = 300;
const MAX_PROSE_LENGTH = 8000;
const MAX_CAPTURE_LENGTH = 4000;
const MAX_EXCHANGES = 2;
const MAX_REFERENCES = 20;
const MAX_CVES = 10_000;

/** One result, in its tool's own words. */
export interface Alert {
  source: string;
  /** The tool's id for what it tested. */
  rule: string;
  place: ReportedPlace;
  subject: ScanSubject;
  parameter?: string;
  /** What else distinguishes it from the rule's other results at the place. Not a title: tools reword it. */
  variant?: readonly (string | number)[];
  title: string;
  description: string;
  severity: Severity;
  /** By default `likely`: no check of ours has shown it. */
  confidence?: Confidence;
  /** By default, the location if it is a URL. */
  places?: readonly string[];
  component?: Component;
  cve?: string[];
  cwe?: number[];
  /** The best first. */
  ratings?: readonly Rating[];
  hasExploit?: boolean;
  evidence: string;
  exchanges?: Evidence['exchanges'];
  command?: string;
  remediation?: string;
  references?: readonly string[];
}

/**
 * The findings that an alert stands for. On the network each CVE is a finding of its own, known by its host and
 * port alone: tools bundle CVEs differently, and only this gives them all the same fingerprints.
 */
export function claimsOf(alert: Alert): Claim[] {
  const { source, subject, place } = alert;
  const { endpoint, otherHost } = place;
  const flaw = flawOf(alert);
  if (flaw.cve.length > MAX_CVES) throw new BadRecord(`it lists more than ${plural(MAX_CVES, 'CVE')}`);
  const places = (alert.places ?? [place.location].filter(isUrl)).map(scrubUrl);
  const sources = [source] as const;
  const resolved =
    endpoint && otherHost && isAddress(otherHost) && !isAddress(endpoint.host)
      ? { host: endpoint.host, address: otherHost }
      : undefined;
  if (!endpoint || flaw.cve.length === 0) return [{ sources, subject, places, flaw, alias: null, resolved }];

  return flaw.cve.map((cve) => {
    const fingerprintOn = (host: string): string =>
      fingerprintOf(cve, locationOf({ ...endpoint, host }), null);
    const title = flaw.title.includes(cve) ? flaw.title : `${flaw.title} (${cve})`;
    return {
      sources,
      subject,
      places,
      resolved,
      flaw: { ...flaw, fingerprint: fingerprintOn(endpoint.host), check: cve, cve: [cve], title },
      alias: otherHost && otherHost !== endpoint.host ? fingerprintOn(otherHost) : null,
    };
  });
}

function flawOf(alert: Alert): ReportedFlaw {
  const { source, place, parameter = '', variant = [], references = [] } = alert;
  const check = oneLine(`${source}:${alert.rule}`, MAX_NAME_LENGTH);
  const { score, vector } = bestRating(alert.ratings ?? []);
  const particulars = JSON.stringify([alert.rule, parameter, ...variant]);
  const location = scrubUrl(place.location);
  const hasRoute = parameter !== '' && !alert.cve?.length;
  return {
    fingerprint: fingerprintOf(check, place.identity ?? place.location, particulars),
    route: (hasRoute && namedRouteOf(pairsInUrl(location), parameter)) || undefined,
    check,
    step: null,
    title: oneLine(alert.title || alert.rule, MAX_NAME_LENGTH),
    description: scrubUrl(tidy(alert.description, MAX_PROSE_LENGTH)),
    severity: alert.severity,
    confidence: alert.confidence ?? 'likely',
    location,
    asset: null,
    parameter: scrubUrl(oneLine(parameter, MAX_NAME_LENGTH)) || null,
    component: alert.component ?? null,
    cwe: alert.cwe ?? [],
    cve: alert.cve ?? [],
    cvss: score,
    cvss_vector: vector,
    exploit_available: alert.hasExploit ?? false,
    evidence: evidenceOf(alert),
    remediation: tidy(alert.remediation ?? '', MAX_PROSE_LENGTH),
    references: references.slice(0, MAX_REFERENCES),
  };
}

function evidenceOf({ source, evidence, exchanges = [], command = '' }: Alert): Evidence {
  const shown = exchanges
    .filter(({ request, response }) => request !== '' || response !== '')
    .slice(0, MAX_EXCHANGES);
  const scrubbed = scrubEvidence({ summary: evidence, exchanges: shown, command }, MAX_CAPTURE_LENGTH);
  return { ...scrubbed, summary: scrubbed.summary || `Reported by ${source}, without details.` };
}
