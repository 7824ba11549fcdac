// What was not tested: one paragraph for the summary, and one table for the appendix.
import { FEED_NAMES, STARTER_SET } from '../../../../shared/catalogue/feeds.js';
import { STEP_CATALOGUE } from '../../../../shared/catalogue/steps.js';
import { type Coverage, isGap } from '../../../../shared/contracts/coverage.js';
import type { Report } from '../../../../shared/contracts/report.js';
import { isActive } from '../../../../shared/contracts/scan.js';
import { groupBy } from '../../../../shared/support/group.js';
import { listSome, plural, truncate } from '../../../../shared/support/text.js';
import { inClientWords } from '../common/client-wording.js';
import {
  capitalised,
  INCOMPLETE,
  isComplete,
  notAttemptedIn,
  STATUS_NAMES,
  sentence,
  stepsNotRun,
  untestedByGate,
} from '../common/statements.js';
import type { Block } from './blocks.js';
import { examplesOf } from './examples.js';
import { titledTable } from './inventory.js';

const MAX_REASONS = 10;
const MAX_NAMED_STEPS = 6;
const MAX_REASON_LENGTH = 200;

/** These have a section of their own. */
const WITHHELD = 'Withheld: ';
const SAMPLED = 'Deduplicated: ';
const SAMPLING = 'Pages and inputs that are alike were tested by sample';
/** What makes two reasons differ, though they are of one kind. */
const PARTICULARS = /\b\w+:\/\/\S+|\d+(?:[.,:]\d+)*/g;

interface Shortfall {
  reason: string;
  entries: Coverage[];
}

/** The analysis tests nothing, so it is no part of what was or was not tested. */
function leftOutOf({ coverage }: Report): Coverage[] {
  return coverage.filter(
    ({ step, status, reason }) => step !== 'ai' && status !== 'completed' && !reason?.startsWith(WITHHELD),
  );
}

export function testsNotRun(report: Report): string[] {
  return stepsNotRun(report).flatMap((id) => (id === 'ai' ? [] : STEP_CATALOGUE[id].name));
}

function placesIn(entries: readonly Coverage[]): string[] {
  return [...new Set(entries.map(({ place }) => place))];
}

export function notTestedIn(report: Report): string {
  const { scan, withheld, cleanup, scope } = report;
  if (scan.kind === 'import') return `${notAttemptedIn(report)} What the other tool left out is not known.`;
  const skipped = placesIn(leftOutOf(report).filter((entry) => !isGap(entry))).length;
  const steps = testsNotRun(report);
  const isRetest = scan.kind === 'retest';
  const sentences = [
    ...(isComplete(report) ? [] : incompletenessOf(report)),
    isRetest && notAttemptedIn(report),
    !isRetest &&
      scan.requests > 0 &&
      scope.identities.length === 0 &&
      'The test was not signed in, so nothing behind a sign-in was examined.',
    withheld.length > 0 &&
      `${cleanup.length > 0 ? 'Some forms' : 'Forms'} and links that may change data were not tested: ${counted(withheld.length, 'request')} withheld.`,
    skipped > 0 &&
      `${counted(skipped, 'address or input', 'addresses and inputs')} left out, or tested only in part.`,
    scope.excluded.length > 0 && `The scope excluded ${truncate(listSome(scope.excluded, 2), 100)}.`,
    !isRetest && steps.length > 0 && `These kinds of test were not run: ${listSome(steps, MAX_NAMED_STEPS)}.`,
    !isRetest && matchingOf(report),
    'What was not tested may hold further flaws.',
  ];
  return sentences.filter(Boolean).join(' ');
}

function counted(count: number, noun: string, nouns?: string): string {
  return `${plural(count, noun, nouns)} ${count === 1 ? 'was' : 'were'}`;
}

function incompletenessOf(report: Report): (string | false)[] {
  const { scan, gate, findings } = report;
  const gaps = placesIn(leftOutOf(report).filter(isGap)).length;
  const undecided = findings.filter(({ retest }) => retest?.verdict === 'cannot_tell').length;
  const hasEnded = scan.status === 'completed' || scan.status === 'partial_success';
  const reason = scan.reason && !isActive(scan.status) && (!hasEnded || gaps === 0 || scan.resumable);
  const why = reason ? truncate(inClientWords(scan.reason ?? ''), MAX_REASON_LENGTH) : '';
  const state = [!hasEnded && STATUS_NAMES[scan.status], why].filter(Boolean).join(': ');
  return [
    INCOMPLETE,
    state !== '' && sentence(state),
    gaps > 0 && `The tests did not finish at ${plural(gaps, 'place')}.`,
    undecided > 0 && `For ${plural(undecided, 'finding')}, the retest could not tell.`,
    gate !== null && gate.untested.length > 0 && sentence(untestedByGate(gate)),
  ];
}

function matchingOf({ advisories }: Report): string | false {
  // These two only rank what is known already.
  const matched = advisories.filter(({ name }) => name !== FEED_NAMES.kev && name !== FEED_NAMES.epss);
  if (matched.length === 0) return 'Software versions were not compared with known vulnerabilities.';
  const isStarterAlone = matched.every(({ name }) => name === STARTER_SET);
  return isStarterAlone && 'Software versions were compared with only a few well-known vulnerabilities.';
}

export function shortfallTables(report: Report): Block[] {
  const leftOut = leftOutOf(report);
  const tableOf = (title: string, entries: Coverage[]): Block[] =>
    titledTable(title, shortfallsOf(entries), {
      Why: { width: 43, cell: ({ reason }) => reason },
      Tests: { width: 22, cell: (row) => testsIn(row.entries) },
      Where: { width: 35, kind: 'code', cell: (row) => examplesOf(placesIn(row.entries), report) },
    });
  return [
    ...tableOf('Meant to be tested, and not finished', leftOut.filter(isGap)),
    ...tableOf(
      'Left out, sampled or not applicable',
      leftOut.filter((entry) => !isGap(entry)),
    ),
  ];
}

function testsIn(entries: readonly Coverage[]): string {
  const names = [...new Set(entries.map(({ step }) => STEP_CATALOGUE[step].name))];
  return names.length > 2 ? plural(names.length, 'test') : names.join(', ');
}

/** One row for each kind of reason, whichever steps gave it, the most frequent first. */
function shortfallsOf(entries: Coverage[]): Shortfall[] {
  const exact = [...groupBy(entries, ({ reason }) => reason ?? 'No reason was recorded')].map(
    ([reason, alike]) => ({ reason: plainReason(reason), entries: alike }),
  );
  const rows = [...groupBy(exact, ({ reason }) => reason.replace(PARTICULARS, '')).values()]
    .map((alike) => ({
      reason: merged(alike.map(({ reason }) => reason)),
      entries: alike.flatMap((one) => one.entries),
    }))
    .sort((a, b) => b.entries.length - a.entries.length);
  if (rows.length <= MAX_REASONS + 1) return rows;
  const rest = rows.splice(MAX_REASONS);
  return [
    ...rows,
    { reason: plural(rest.length, 'other reason'), entries: rest.flatMap((row) => row.entries) },
  ];
}

function plainReason(reason: string): string {
  if (reason.startsWith(SAMPLED)) return SAMPLING;
  return capitalised(inClientWords(reason).replace(/^Not tested(?::|, as) |\.$/g, ''));
}

/** Reasons of one kind as one sentence: "the server answered 401 or 403". */
function merged(reasons: string[]): string {
  const particulars = reasons.map((reason) => reason.match(PARTICULARS) ?? []);
  let slot = 0;
  const text = (reasons[0] ?? '').replace(PARTICULARS, () => {
    const values = [...new Set(particulars.map((all) => all[slot]))].sort();
    slot++;
    return values.length > 3 ? `${values[0]} (or the like)` : values.join(' or ');
  });
  return truncate(text, MAX_REASON_LENGTH);
}
