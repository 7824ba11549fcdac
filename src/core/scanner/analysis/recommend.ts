import type { Recommendation } from '../../shared/contracts/analysis.js';
import { type Finding, MANUAL_SOURCE, SEVERITIES } from '../../shared/contracts/finding.js';
import { listSome, plural, truncate } from '../../shared/support/text.js';
import {
  distinct,
  type Fix,
  type FixContext,
  hasAdvice,
  oneLine,
  ownAdvice,
  type Remedy,
  remedyOf,
} from '../fixes/fix.js';
import type { CheckCatalogue } from '../fixes/guidance.js';
import { TECHNOLOGIES } from '../fixes/technologies.js';
import { isUrl } from '../places/location.js';
import { fixFinder } from './equivalents.js';
import { combine, scoreOf } from './model.js';
import type { Scored } from './score.js';
import type { Stacks } from './stack.js';
import { upgradeOf, upgradeRemedy } from './upgrade.js';

const MAX_TITLES = 3;
const MAX_LOCATIONS = 5;
const MAX_TITLE_LENGTH = 120;
const MAX_REASON_LENGTH = 400;
/** A tool's finding with several CVEs is imported once for each. */
const CVE_SUFFIX = / \(CVE-\d+-\d+\)$/;

/** Findings with the same key at the same place share their fix. */
interface Approach {
  key: string;
  place: string | null;
  part?: string;
  /** No fix is known, so the remedy only repeats the finding. */
  isOwn?: true;
  remedy(context: FixContext): Remedy;
}

/** Its steps are those beyond the findings' own advice. */
export type KnownFix = Remedy & Pick<Approach, 'place'>;

interface Group {
  approach: Approach;
  members: [Scored, ...Scored[]];
  parts: (string | undefined)[];
}

/** One recommendation for each fix at each place, the most urgent first. */
export function recommend(
  worstFirst: readonly Scored[],
  stacks: Stacks,
  checks: CheckCatalogue,
): Recommendation[] {
  // The sort is stable, so equal scores keep the order of their worst findings.
  const ranked = groupsOf(worstFirst, checks)
    .map((group) => describe(group, stacks))
    .sort((a, b) => b.score - a.score);
  for (const [index, recommendation] of ranked.entries()) recommendation.rank = index + 1;
  return ranked;
}

/** The fix of each finding that has more to it than the finding's own advice. */
export function knownFixes(
  worstFirst: readonly Scored[],
  stacks: Stacks,
  checks: CheckCatalogue,
): Map<Finding, KnownFix> {
  const fixes = new Map<Finding, KnownFix>();
  for (const group of groupsOf(worstFirst, checks).filter(({ approach }) => !approach.isOwn)) {
    const context = contextOf(group, stacks);
    const { steps, ...remedy } = group.approach.remedy(context);
    const own = ownAdvice(context.findings);
    const fix = {
      ...remedy,
      place: group.approach.place,
      steps: steps.filter((step) => !own.includes(step)),
    };
    for (const finding of context.findings) fixes.set(finding, fix);
  }
  return fixes;
}

function groupsOf(worstFirst: readonly Scored[], checks: CheckCatalogue): Group[] {
  const fixOf = fixFinder(checks);
  const groups = new Map<string, Group>();
  for (const scored of worstFirst) {
    const approach = approachTo(scored, fixOf);
    if (!approach) continue;
    const key = `${approach.place}\n${approach.key}`;
    let group = groups.get(key);
    if (group) group.members.push(scored);
    else group = { approach, members: [scored], parts: [] };
    group.parts.push(approach.part);
    groups.set(key, group);
  }
  return [...groups.values()];
}

function approachTo(
  { finding, place }: Scored,
  fixOf: (finding: Finding) => Fix | undefined,
): Approach | undefined {
  const component = upgradeOf(finding);
  if (component) {
    // One upgrade fixes every port of a host.
    const where = place.host ?? place.name;
    const key = `upgrade ${component.name.toLowerCase()} ${component.version}`;
    return { key, place: where, remedy: (context) => upgradeRemedy(component, context, where) };
  }

  const where = place.host === undefined ? null : place.name;
  const fix = fixOf(finding);
  if (fix)
    return {
      key: `fix ${fix.action}`,
      place: where,
      part: fix.part,
      remedy: (context) => remedyOf(fix, context),
    };
  if (finding.severity === 'info' && finding.step === null) return undefined;

  if (where === null && finding.cve.length > 0 && !hasAdvice(finding)) {
    return {
      key: 'patch',
      place: place.name,
      remedy: (context) => ownRemedy('Update the vulnerable software', context),
    };
  }
  const action = `Fix "${truncate(finding.title.replace(CVE_SUFFIX, ''), MAX_TITLE_LENGTH)}"`;
  return { key: action, place: where, isOwn: true, remedy: (context) => ownRemedy(action, context) };
}

function ownRemedy(action: string, { findings }: FixContext): Remedy {
  const advice = ownAdvice(findings);
  const ids = distinct(findings.flatMap(({ cve }) => cve));
  const fallback =
    ids.length > 0
      ? `Apply the maker's update for ${listSome(ids, 5)}.`
      : 'Its source gives no advice. Start from its evidence and references.';
  return { action, reason: findings[0].description, steps: advice.length > 0 ? advice : [fallback] };
}

function contextOf({ members, parts }: Group, stacks: Stacks): FixContext {
  const [worst, ...others] = members;
  const findings: FixContext['findings'] = [worst.finding, ...others.map(({ finding }) => finding)];
  return { findings, parts, stack: stacks.at(new Set(members.map(({ place }) => place))) };
}

function describe(group: Group, stacks: Stacks): Recommendation {
  const { approach, members } = group;
  const context = contextOf(group, stacks);
  const { findings, stack } = context;
  const { action, reason, steps } = approach.remedy(context);
  const titles = distinct(findings.map(({ title }) => title));
  const ends = `This ends ${plural(findings.length, 'finding')}: ${someOf(titles, MAX_TITLES)}.`;
  return {
    rank: 0,
    title: approach.place ? `${action} (${approach.place})` : action,
    action,
    place: approach.place,
    stack: stack.map((id) => TECHNOLOGIES[id].name),
    description: `${oneLine(reason, MAX_REASON_LENGTH).replace(/[\p{L}\d]$/u, '$&.')} ${ends}`.trim(),
    severity: SEVERITIES.find((level) => findings.some(({ severity }) => severity === level)) ?? 'info',
    score: scoreOf(combine(members.map(({ points }) => points))),
    findings: findings.map(({ id }) => id),
    steps: [
      ...locationStep(findings, approach.place),
      ...steps,
      ...(members[0].points > 0 ? [verification(findings)] : []),
    ],
  };
}

/** The pages, inputs and lines to change, where the place alone does not say. */
function locationStep(findings: readonly Finding[], place: string | null): string[] {
  const locations = distinct(
    findings.map(({ location, parameter }) => {
      if (place === null) return location;
      const path = /^https?:\/\/[^/?#]*(\/[^?#]*)/.exec(location)?.[1];
      if (path === undefined || (path === '/' && !parameter)) return null;
      if (!parameter) return path;
      return path === '/' ? `"${parameter}"` : `"${parameter}" in ${path}`;
    }),
  );
  return locations.length > 0 ? [`This concerns ${someOf(locations, MAX_LOCATIONS)}.`] : [];
}

function someOf(texts: readonly string[], max: number): string {
  return listSome(
    texts.map((text, index) => (index < max ? oneLine(text, MAX_TITLE_LENGTH) : '')),
    max,
  );
}

function verification(findings: readonly Finding[]): string {
  if (findings.every(({ step, location }) => step === 'mobile_security' && !isUrl(location)))
    return 'Confirm the fix by scanning the next build.';
  if (findings.some(({ step }) => step !== null)) return 'Confirm the fix with a retest.';
  return findings.every(({ sources }) => sources.includes(MANUAL_SOURCE))
    ? 'Repeat the test that showed it.'
    : 'Run the tool that reported it again, and import its report.';
}
