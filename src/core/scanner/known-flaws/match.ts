import { STARTER_SET } from '../../shared/catalogue/feeds.js';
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

const ONLY_STARTER =
  'Versions are matched only against a small starter set of advisories. "parapet feeds update" fetches the rest.';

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

  const sources = await unit.knowledge.sources();
  for (const data of sources) unit.observe({ kind: 'advisories', data });
  if (sources.every(({ name }) => name === STARTER_SET)) unit.notice(ONLY_STARTER);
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
