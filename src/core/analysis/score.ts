import { type Finding, isOutstanding, SEVERITIES } from '../contracts/finding.js';
import { isCredential } from '../net/credentials.js';
import { REDACTED } from '../support/redact.js';
import { difficultyOf } from './difficulty.js';
import { type Difficulty, type Exploitation, type Factors, type Rating, rate } from './model.js';
import type { Place, Places } from './places.js';

/** What feeds say of exploitation, by CVE id. */
export interface ThreatData {
  /** CISA's Known Exploited Vulnerabilities. */
  kev?: ReadonlySet<string>;
  /** The chance of exploitation within 30 days, from 0 to 1. */
  epss?: ReadonlyMap<string, number>;
}

export interface Scored extends Rating {
  finding: Finding;
  place: Place;
  difficulty: Difficulty | null;
}

const EPSS_PROBABLE = 0.5;
const EPSS_CONCEIVABLE = 0.1;

/** The outstanding findings, worst first, in an order that does not depend on the one given. */
export function scoreFindings(findings: readonly Finding[], places: Places, threats: ThreatData): Scored[] {
  // Any number of findings has few different vectors and ratings.
  const difficulties = new Map<string | null, Difficulty | null>();
  const ratings = new Map<string, Rating>();

  const scored = findings.filter(isOutstanding).map((finding): Scored => {
    const { severity, confidence, cvss_vector: vector } = finding;
    if (!difficulties.has(vector)) difficulties.set(vector, difficultyOf(vector));
    const place = places.of(finding.location);
    const factors: Factors = {
      severity,
      confidence,
      exploitation: exploitationOf(finding, threats),
      difficulty: difficulties.get(vector) ?? null,
      isPrivate: place.isPrivate,
      isSignedIn: wasSignedIn(finding),
    };
    const key = Object.values(factors).join();
    const rating = ratings.get(key) ?? rate(factors);
    ratings.set(key, rating);
    const { points, explanation } = rating;
    return { finding, place, difficulty: factors.difficulty, points, explanation };
  });
  return scored.sort(worstFirst);
}

function worstFirst(a: Scored, b: Scored): number {
  return (
    b.points - a.points ||
    SEVERITIES.indexOf(a.finding.severity) - SEVERITIES.indexOf(b.finding.severity) ||
    (b.finding.cvss ?? 0) - (a.finding.cvss ?? 0) ||
    (a.finding.fingerprint < b.finding.fingerprint ? -1 : 1)
  );
}

/** Only the strongest sign counts. */
function exploitationOf({ cve, exploit_available }: Finding, { kev, epss }: ThreatData): Exploitation | null {
  if (cve.some((id) => kev?.has(id))) return 'known';
  const chance = cve.reduce((most, id) => Math.max(most, epss?.get(id) ?? 0), 0);
  if (chance >= EPSS_PROBABLE) return 'probable';
  if (exploit_available) return 'exploit';
  return chance >= EPSS_CONCEIVABLE ? 'conceivable' : null;
}

/** The proof shows each header of the user's that its request carried, without the value. */
function wasSignedIn({ step, evidence }: Finding): boolean {
  const request = evidence.exchanges[0]?.request;
  if (step === null || !request?.includes(REDACTED)) return false;
  const [head = ''] = request.split('\n\n', 1);
  return head.split('\n').some((line) => {
    const [name = '', value] = line.split(': ', 2);
    return value === REDACTED && isCredential({ name, value });
  });
}
