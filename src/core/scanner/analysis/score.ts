import { isCredential } from '../../platform/net/credentials.js';
import { worstFirst } from '../../shared/catalogue/severities.js';
import { type Finding, isOutstanding } from '../../shared/contracts/finding.js';
import { REDACTED } from '../../shared/redaction/redact.js';
import { exploitationOf, mayBePatched } from '../intel/exploitation.js';
import { difficultyOf } from './difficulty.js';
import { type Difficulty, type Factors, type Rating, rate } from './model.js';
import type { Place, Places } from './places.js';

export interface Scored extends Rating {
  finding: Finding;
  place: Place;
  difficulty: Difficulty | null;
}

/** The outstanding findings, worst first, in an order that does not depend on the one given. */
export function scoreFindings(findings: readonly Finding[], places: Places): Scored[] {
  // Cached, since many findings share a vector and a rating.
  const difficulties = new Map<string | null, Difficulty | null>();
  const ratings = new Map<string, Rating>();

  const scored = findings.filter(isOutstanding).map((finding): Scored => {
    const { severity, confidence, cvss_vector: vector } = finding;
    if (!difficulties.has(vector)) difficulties.set(vector, difficultyOf(vector));
    const place = places.of(finding.location);
    const factors: Factors = {
      severity,
      confidence,
      exploitation: exploitationOf(finding),
      mayBePatched: mayBePatched(finding),
      difficulty: difficulties.get(vector) ?? null,
      isPrivate: place.isPrivate,
      isSignedIn: wasSignedIn(finding),
      criticality: finding.asset_criticality,
    };
    const key = Object.values(factors).join();
    const rating = ratings.get(key) ?? rate(factors);
    ratings.set(key, rating);
    const { points, explanation } = rating;
    return { finding, place, difficulty: factors.difficulty, points, explanation };
  });
  return scored.sort(riskiestFirst);
}

/** The finding as it counts while it is open. */
export function asOpen(finding: Finding): Finding {
  return { ...finding, status: 'open', change: 'unchanged' };
}

function riskiestFirst(a: Scored, b: Scored): number {
  return (
    b.points - a.points ||
    worstFirst(a.finding, b.finding) ||
    Number(mayBePatched(a.finding)) - Number(mayBePatched(b.finding)) ||
    (b.finding.threat?.epss ?? 0) - (a.finding.threat?.epss ?? 0) ||
    (b.finding.cvss ?? 0) - (a.finding.cvss ?? 0) ||
    (a.finding.fingerprint < b.finding.fingerprint ? -1 : 1)
  );
}

/** The evidence names each custom header of the request, with its value redacted. */
function wasSignedIn({ step, evidence }: Finding): boolean {
  const request = evidence.exchanges[0]?.request;
  if (step === null || !request?.includes(REDACTED)) return false;
  const [head = ''] = request.split('\n\n', 1);
  return head.split('\n').some((line) => {
    const [name = '', value] = line.split(': ', 2);
    return value === REDACTED && isCredential({ name, value });
  });
}
