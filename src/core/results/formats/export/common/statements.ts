// What every format says of a report's scope and limits.
import { limitsOfData } from '../../../../shared/catalogue/feeds.js';
import { STEP_CATALOGUE, STEP_IDS, type StepId } from '../../../../shared/catalogue/steps.js';
import { DAY_MS } from '../../../../shared/catalogue/units.js';
import { type Coverage, isGap } from '../../../../shared/contracts/coverage.js';
import { analysisOf, type Report } from '../../../../shared/contracts/report.js';
import { isActive, type Scan, type ScanStatus } from '../../../../shared/contracts/scan.js';
import { summariseWithheld } from '../../../../shared/contracts/writes.js';
import { groupBy } from '../../../../shared/support/group.js';
import { listSome, plural, truncate } from '../../../../shared/support/text.js';

export const PRODUCT = 'Parapet';
export const INCOMPLETE = 'Testing is incomplete.';

const MAX_ENTRIES = 50;
const MAX_PLACES = 3;
const MAX_REASONS_PER_STEP = 20;
const MAX_PLACE_LENGTH = 200;

export type Fact = [label: string, value: string];

/** Places that one step left out for one reason. */
export interface Untested {
  step: StepId;
  /** True if the place should have been tested. Otherwise it does not apply, or lies past a bound of the plan. */
  isGap: boolean;
  reason: string;
  places: string[];
}

export const STATUS_NAMES: Record<ScanStatus, string> = {
  pending: 'Not started',
  running: 'Still running',
  completed: 'Completed',
  partial_success: 'Completed in part',
  failed: 'Failed',
  cancelled: 'Cancelled',
};

/** The facts whose value is not empty. */
export function factsOf(values: Record<string, string | null | undefined | false>): Fact[] {
  return Object.entries(values).flatMap(([label, value]): Fact[] => (value ? [[label, value]] : []));
}

/** Whether the report combines several scans, or none, so that its `scan` is not a stored scan. */
export function isCombined({ scan, scans }: Report): boolean {
  return (
    scan.kind === 'project' ||
    scans.length > 0 ||
    (scan.kind === 'retest' && scan.started_at === null && scan.steps.length === 0)
  );
}

export function periodOf(scan: Scan): { start: string; end: string } {
  const start = scan.started_at ?? scan.created_at;
  return { start, end: scan.finished_at ?? start };
}

/** The time that a report is valid for. For a project, and a scan that has not ended, that is now. */
export function asOf(scan: Scan): string {
  return (scan.kind !== 'project' && scan.finished_at) || new Date().toISOString();
}

/** In UTC, with no fraction and no zone. */
export function toSeconds(timestamp: string): string {
  return new Date(timestamp).toISOString().slice(0, 19);
}

export function scopeOf({ scan, scope }: Report): Fact[] {
  const some = (entries: string[]): string => listSome(entries, MAX_ENTRIES);

  return factsOf({
    [scan.kind === 'import' ? 'Imported' : 'Targets']: some(scan.targets) || 'None',
    Asset: scan.asset,
    'Also in scope': some(scope.included),
    Excluded: some(scope.excluded),
    Ports: scope.ports,
    'Signed in': some(scope.identities) || (scan.requests > 0 && 'No'),
  });
}

export function isComplete({ scan, coverage, findings, gate }: Report): boolean {
  const isUndecided = findings.some(({ retest }) => retest?.verdict === 'cannot_tell');
  return scan.status === 'completed' && !coverage.some(isGap) && !isUndecided && !gate?.untested.length;
}

/** For a report that is not complete. */
export function incompletenessOf({ scan, gate }: Report): string {
  const state = scan.status === 'completed' ? STATUS_NAMES.partial_success : STATUS_NAMES[scan.status];
  const reason = scan.reason && !isActive(scan.status) ? `: ${scan.reason}` : '';
  const untested = gate?.untested.length ? ` ${sentence(untestedByGate(gate))}` : '';
  return `${INCOMPLETE} ${sentence(state + reason)}${untested} What was not tested may hold further flaws.`;
}

export function untestedByGate({ untested, fail_on }: NonNullable<Report['gate']>): string {
  const verb = untested.length === 1 ? 'was' : 'were';
  return `${plural(untested.length, 'open finding')} of severity ${fail_on} or worse ${verb} not retested`;
}

export function withheldIn({ withheld }: Report): string | undefined {
  return summariseWithheld(withheld)?.message;
}

/** Gaps first, then by how many places share the reason. */
export function untestedOf({ coverage }: Report): Untested[] {
  const leftOut = coverage.filter(({ status }) => status !== 'completed');
  const groups = [...groupBy(leftOut, (entry) => `${entry.step} ${isGap(entry)}`).values()].flatMap(byReason);
  return groups.sort((a, b) => Number(b.isGap) - Number(a.isGap));
}

function byReason(entries: Coverage[]): Untested[] {
  const groups = [...groupBy(entries, ({ reason }) => reason ?? 'No reason was recorded')];
  groups.sort(([, a], [, b]) => b.length - a.length);
  const rest = groups.splice(MAX_REASONS_PER_STEP);
  if (rest.length > 0) groups.push([plural(rest.length, 'other reason'), rest.flatMap(([, group]) => group)]);
  return groups.flatMap(([reason, group]) => {
    const places = [...new Set(group.map(({ place }) => place))];
    return group.slice(0, 1).map((first) => ({ step: first.step, isGap: isGap(first), reason, places }));
  });
}

export function somePlaces(places: readonly string[]): string {
  const shortened = places.map((place, index) =>
    index < MAX_PLACES ? truncate(place, MAX_PLACE_LENGTH) : '',
  );
  return listSome(shortened, MAX_PLACES);
}

export function describeUntested({ step, isGap, reason, places }: Untested): string {
  const what = isGap ? 'did not finish at' : 'left out';
  return `${STEP_CATALOGUE[step].name} ${what} ${somePlaces(places)}: ${sentence(reason)}`;
}

/** The testing that was never attempted. */
export function notAttemptedIn(report: Report): string | undefined {
  const { scan } = report;
  if (scan.kind === 'import') return `${PRODUCT} tested nothing itself: these findings were imported.`;
  if (scan.kind === 'retest')
    return 'Only the listed findings were tested again. No new ones were looked for.';
  const others = stepsNotRun(report).map((id) => STEP_CATALOGUE[id].name);
  return others.length > 0 ? `These steps were not run: ${others.join(', ')}.` : undefined;
}

export function stepsNotRun(report: Report): StepId[] {
  const { scan, scans } = report;
  const whole = [scan, ...scans.filter(({ kind }) => kind === 'scan')];
  const chosen = new Set(whole.flatMap(({ steps }) => steps.map(({ id }) => id)));
  if (analysisOf(report)) chosen.add('ai');
  return STEP_IDS.filter((id) => !chosen.has(id));
}

export function advisoryAgeOf({ scan, advisories }: Report): string {
  if (advisories.length === 0) {
    return `No advisory data was used, so ${PRODUCT} did not match versions against known vulnerabilities.`;
  }
  const ages = advisories.map(({ name, updated_at }) => {
    const days = Math.floor((Date.parse(asOf(scan)) - Date.parse(updated_at)) / DAY_MS);
    return `${name} of ${updated_at.slice(0, 10)} (${plural(Math.max(0, days), 'day')} old)`;
  });
  return [`Advisory data: ${ages.join(', ')}.`, ...limitsOfData(advisories, asOf(scan))].join(' ');
}

export interface Statement {
  topic: 'incomplete' | 'withheld' | 'scope' | 'gap' | 'skipped' | 'not-attempted' | 'advisories';
  text: string;
}

/** All of the above as sentences, for the formats that carry only messages. */
export function statementsOf(report: Report): Statement[] {
  const scope = scopeOf(report).map(([label, value]) => sentence(`${label}: ${value}`));
  const statements: [Statement['topic'], string | undefined][] = [
    ['incomplete', isComplete(report) ? undefined : incompletenessOf(report)],
    ['withheld', withheldIn(report)],
    ['scope', scope.join(' ')],
    ...untestedOf(report).map((group): [Statement['topic'], string] => [
      group.isGap ? 'gap' : 'skipped',
      describeUntested(group),
    ]),
    ['not-attempted', notAttemptedIn(report)],
    ['advisories', advisoryAgeOf(report)],
  ];
  return statements.flatMap(([topic, text]) => (text ? [{ topic, text }] : []));
}

export function sentence(text: string): string {
  return /[.!?]$/.test(text) ? text : `${text}.`;
}

export function capitalised(word: string): string {
  return word.charAt(0).toUpperCase() + word.slice(1);
}
