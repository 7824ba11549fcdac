import { isMadeUp } from '../../../web/pages/marker.js';
import type { InputCheck, Probe, ProbeResponse, Proof } from '../../../web/probing/probe.js';
import { Inconclusive } from '../../../web/probing/run-checks.js';
import type { InsertionPoint } from '../../../web/requests/insertion-points.js';
import { isWrite } from '../../../web/requests/request-template.js';
import { COMMAND_INJECTION, inAnyQuotes, mayReachAProgram } from './command.js';
import { PauseTurns } from './pause-turns.js';
import { SQL_INJECTION } from './sql.js';
import { inOrder, inString, isNumber, namesAnOrder, numberContextsOf } from './sql-contexts.js';

interface Series {
  /** In seconds, after a first of one second. The zeros are the controls. */
  pauses: readonly number[];
  toleranceMs: number;
}

/** The brief series delays a steady server less. Not every server is steady, and not every `sleep` takes fractions. */
const BRIEF: Series = { pauses: [0, 0, 0.5, 0, 0.25, 0], toleranceMs: 60 };
const LONG: Series = { pauses: [0, 0, 2, 0, 1, 0], toleranceMs: 300 };
const LONG_TRIES = 2;
const TIMER_SLACK_MS = 20;
const MAX_PAUSE_SECONDS = 8;
// A statement may be run more than once for one page.
const MAX_RUNS = 3;

type Pause = (seconds: number) => string;

// Each pauses once, however many rows there are, and costs the database no work.
const SQL_PAUSES: readonly Pause[] = [
  (seconds) => `0=(SELECT s FROM (SELECT SLEEP(${seconds}) s) t)`,
  (seconds) => `1=(SELECT 1 FROM PG_SLEEP(${seconds}))`,
];

// Both in one. PostgreSQL nests comments and MySQL does not, so each takes the other's call for a comment.
const IN_EITHER_DIALECT: Pause = (seconds) =>
  `1=(SELECT s FROM (SELECT 1/*/**/+SLEEP(${seconds})*/*(SELECT 1 FROM PG_SLEEP(${seconds}))* /**/1 s) t)`;

export const timedSqlInjection: InputCheck = {
  ...SQL_INJECTION,
  needsRecord: true,
  async run(input, probe) {
    const proof = await findPause(sqlPausesFor(input, probe), input, probe);
    return proof && probe.found(proof);
  },
};

function sqlPausesFor(input: InsertionPoint, probe: Probe): Pause[] {
  const { value, operation: template } = input;
  const contexts = [
    ...numberContextsOf(input, probe),
    ...(namesAnOrder(input) ? [inOrder(value)] : []),
    inString(isMadeUp(value) ? '' : value),
  ];
  const asConditions = contexts.flatMap((context) =>
    (probe.takesShortcuts ? [IN_EITHER_DIALECT] : SQL_PAUSES).map(
      (pause): Pause =>
        (seconds) =>
          context(pause(seconds)),
    ),
  );
  // PostgreSQL takes no condition for a text that is to be stored. Where || means OR, there is no PG_SLEEP.
  const inStoredText: Pause = (seconds) => `${value}'||(SELECT '' FROM PG_SLEEP(${seconds}))||'`;
  // SQL Server pauses only in a statement of its own, which cuts off the rest of the first: safe in a read alone.
  const asStatement: Pause = (seconds) =>
    `${value}${isNumber(value) ? '' : "'"};WAITFOR DELAY '0:0:${seconds}'--`;
  return [...asConditions, isWrite(template) ? inStoredText : asStatement];
}

export const timedCommandInjection: InputCheck = {
  ...COMMAND_INJECTION,
  triesRejectingInput: (input) => input.in !== 'path',
  async run(input, probe) {
    const { value } = input;
    const pauses: Pause[] = [
      // One of the two substitutions runs whether the value stands bare, in single quotes or in double quotes.
      (seconds) => `${value}\`sleep ${seconds}\`'$(sleep ${seconds})'`,
      // For where those marks are filtered out. The two of a pipeline pause side by side, and either does alone.
      (seconds) => inAnyQuotes(value, `;sleep ${seconds} |sleep ${seconds}`),
      ...(mayReachAProgram(input, probe) ? [(seconds: number) => `sleep ${seconds}`] : []),
    ];
    const proof = await findPause(pauses.slice(0, probe.takesShortcuts ? 1 : undefined), input, probe);
    return proof && probe.found(proof);
  },
};

async function findPause(
  pauses: readonly Pause[],
  { operation: template }: InsertionPoint,
  probe: Probe,
): Promise<Proof | undefined> {
  const turns = new PauseTurns(template.url, probe.unit);
  let mayHavePaused = false;
  // Longer than the page takes by itself, once it has proved slow.
  let seconds = 1;
  for (const pause of pauses) {
    const ask = (): Promise<ProbeResponse> => probe.send(pause(seconds));
    // A batch is one request, and ends at its first delay.
    const first = await (probe.isBatched ? ask() : turns.shared(ask));
    if (isSooner(first, seconds)) continue;
    const outcome = await turns.alone(async () =>
      measure(pause, seconds === 1 ? first : await probe.send(pause(1)), probe),
    );
    if (outcome === 'no pause') seconds = longerThan(first.response.elapsedMs);
    if (typeof outcome === 'object') return outcome;
    mayHavePaused ||= outcome === 'unclear';
  }
  if (mayHavePaused)
    throw new Inconclusive('The responses were slow, and too uneven to tell whether the probe delays them');
  return undefined;
}

/**
 * The first response may have waited for another probe, and other traffic may upset a series, so each try starts anew.
 * Times that fit no line show no flaw, but only a response that comes sooner than its pause shows that there is none.
 */
async function measure(
  pause: Pause,
  first: ProbeResponse,
  probe: Probe,
): Promise<Proof | 'no pause' | 'unclear'> {
  let proof = await confirm(BRIEF, pause, first, probe);
  let quickestMs = first.response.elapsedMs;
  for (let tries = 0; !proof && tries < LONG_TRIES; tries++) {
    const again = await probe.send(pause(1));
    if (isSooner(again, 1)) return 'no pause';
    quickestMs = Math.min(quickestMs, again.response.elapsedMs);
    proof = await confirm(LONG, pause, again, probe);
  }
  if (proof) return proof;
  const seconds = longerThan(quickestMs);
  return isSooner(await probe.send(pause(seconds)), seconds) ? 'no pause' : 'unclear';
}

/** A slow or erratic server fails this: every time must lie on one straight line through the pauses asked for. */
async function confirm(
  { pauses, toleranceMs }: Series,
  pause: Pause,
  first: ProbeResponse,
  probe: Probe,
): Promise<Proof | undefined> {
  const timed = [{ seconds: 1, response: first.response }];
  let line: { base: number; runs: number } | undefined;
  for (const seconds of pauses) {
    const { response } = await probe.send(pause(seconds));
    timed.push({ seconds, response });
    line ??= {
      base: response.elapsedMs,
      runs: Math.round((first.response.elapsedMs - response.elapsedMs) / 1000),
    };
    const { base, runs } = line;
    const fits = timed.every(
      (one) => Math.abs(one.response.elapsedMs - base - 1000 * runs * one.seconds) <= toleranceMs,
    );
    if (runs < 1 || runs > MAX_RUNS || !fits) return undefined;
  }
  const times = timed.map(
    ({ seconds, response }) => `${seconds} s asked, ${(response.elapsedMs / 1000).toFixed(2)} s taken`,
  );
  return {
    summary: `The response waits as long as the probe says: ${times.join('; ')}`,
    exhibits: [{ response: first.response }, ...timed.slice(1)],
  };
}

/** A pause in seconds that a page which is merely this slow would not reach. */
function longerThan(elapsedMs: number): number {
  return Math.min(Math.ceil(elapsedMs / 1000) + 2, MAX_PAUSE_SECONDS);
}

/** A server's timer may end a little early by our clock. */
function isSooner({ response }: ProbeResponse, seconds: number): boolean {
  return response.elapsedMs < 1000 * seconds - TIMER_SLACK_MS;
}
