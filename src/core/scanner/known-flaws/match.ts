import { gapInData, UPDATE_ADVICE } from '../../shared/catalogue/feeds.js';
import { dayOf } from '../../shared/catalogue/units.js';
import type { Evidence } from '../../shared/contracts/finding.js';
import type { Detection } from '../engine/check.js';
import { skipsCheck } from '../engine/plan.js';
import type { Unit } from '../engine/step.js';
import { describeRange, holds, KNOWN_VULNERABILITIES, matchOf } from '../intel/advisory.js';
import { type EndOfLife, endOfLifeOf } from '../intel/end-of-life.js';
import type { ProductData } from '../intel/knowledge.js';
import { hasWholeVersion, type Software } from '../intel/software.js';
import { describeEnd, END_OF_LIFE, endOfLife } from './checks/end-of-life.js';
import { knownVulnerability } from './checks/known-vulnerability.js';

/** Detected software, with the evidence for it. */
export interface Shown extends Pick<Detection, 'location' | 'cause'> {
  software: Software;
  /** A sentence, such as `The banner names nginx 1.18.0.` */
  saying: string;
  evidence(summary: string): Evidence;
}

/** Reports the advisories that hold for a version, and its end of life. A version alone makes each `possible`. */
export async function reportKnownFlaws(shown: Shown, unit: Unit): Promise<void> {
  const { software, location, cause, saying } = shown;
  if (software.version === null) return;
  const data = await unit.knowledge.dataOf(software);
  const detection = (reason: string): Detection => ({
    location,
    cause,
    confidence: 'possible',
    evidence: shown.evidence(`${saying} ${reason}`),
  });

  const isMatched = hasWholeVersion(software) && !skipsCheck(unit.plan, KNOWN_VULNERABILITIES);
  for (const advisory of isMatched ? data.advisories : []) {
    const match = matchOf(advisory, software);
    if (!match) continue;
    const listing = `${advisory.source} lists the flaw for ${describeRange(match.range)}`;
    const doubt = software.distribution ? `, but the fix may be back-ported by ${software.distribution}` : '';
    unit.report(knownVulnerability(match, software), detection(`${listing}${doubt}.`));
  }
  const end = endOf(software, data);
  if (end)
    unit.report(endOfLife(end, software), { ...detection(describeEnd(end)), parameter: software.name });

  for (const data of await unit.knowledge.sources()) unit.observe({ kind: 'advisories', data });
  const gap = isMatched && !unit.onlyChecks ? await gapInDataOn(software, unit) : undefined;
  if (gap === undefined) return;
  unit.notice(`${gap}. ${UPDATE_ADVICE}`);
  // A server's gaps are listed together by whoever matches all of its products.
  if (software.isLibrary)
    unit.cover({ status: 'skipped', reason: gap, place: cause ?? location, checks: [KNOWN_VULNERABILITIES] });
}

/** Says so if the data on this kind of software is missing or old. */
export async function gapInDataOn({ isLibrary }: Software, unit: Unit): Promise<string | undefined> {
  const kind = isLibrary ? 'JavaScript libraries' : 'server software';
  return gapInData(await unit.knowledge.sources(), kind, new Date().toISOString());
}

/** Whether the check could have found something of this software. */
export async function concerns(check: string, software: Software, unit: Unit): Promise<boolean> {
  const data = await unit.knowledge.dataOf(software);
  return check === END_OF_LIFE
    ? endOf(software, data) !== undefined
    : data.advisories.some(({ id }) => id === check);
}

function endOf({ version }: Software, { cycles, unmaintained }: ProductData): EndOfLife | undefined {
  if (version === null) return undefined;
  if (cycles.length > 0) return endOfLifeOf(version, cycles, dayOf());
  return unmaintained.some((range) => holds(range, version))
    ? { cycle: null, since: null, successor: null }
    : undefined;
}
