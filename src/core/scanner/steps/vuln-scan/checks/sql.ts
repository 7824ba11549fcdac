import { randomInt } from 'node:crypto';
import type { CheckInfo } from '../../../engine/check.js';
import { isMadeUp } from '../../../web/pages/marker.js';
import {
  type InputCheck,
  type Probe,
  type ProbeResponse,
  type Proof,
  showing,
} from '../../../web/probing/probe.js';
import { Inconclusive } from '../../../web/probing/run-checks.js';
import { differsOnlyInNoise, isAlike, signsOf } from '../../../web/probing/words.js';
import type { InsertionPoint } from '../../../web/requests/insertion-points.js';
import { proveByPairs } from './conditions.js';
import type { Pair } from './differential.js';
import { quotesHaveEffect, repeatQuotes, sendQuotes } from './quotes.js';
import {
  afterCondition,
  type Context,
  inBracketedString,
  inNumber,
  inOrder,
  inString,
  isNumber,
  namesAnOrder,
  numberContextsOf,
} from './sql-contexts.js';

export const SQL_INJECTION: CheckInfo = {
  id: 'sql-injection',
  title: 'SQL injection',
  description:
    'This input becomes part of a SQL statement, so an attacker can read or change what the database holds.',
  severity: 'critical',
  cwe: [89],
  remediation:
    'Pass the value as a bound parameter. Where it names a column or an order, pick that from a fixed list.',
  topics: ['application'],
  testsTopic: 'application',
  fix: {
    action: 'Use parameterised SQL queries',
    advice: {
      node: "pass the values apart: db.query('… WHERE id = $1', [id]) with pg, or ? with mysql2 and SQLite.",
      wordpress: "build each query with $wpdb->prepare('… WHERE id = %d', $id).",
      laravel: "use the query builder, and give raw parts their bindings: whereRaw('id = ?', [$id]).",
      php: "with PDO: $statement = $pdo->prepare('… WHERE id = ?'); $statement->execute([$id]);",
      django:
        "use the ORM's filters, and give raw() and cursor.execute() the values apart: raw('… WHERE id = %s', [id]).",
      python:
        "pass the values apart: cursor.execute('… WHERE id = %s', (id,)), or ? with sqlite3. Never format them in.",
      java: 'use a PreparedStatement with ? and setString(), or setParameter() in JPA.',
      aspnet:
        'write @id in the statement and add it to command.Parameters. In EF Core, use FromSqlInterpolated, not FromSqlRaw.',
      rails: "use where(id: id) or where('id = ?', id), never #{} in a query string.",
      go: 'pass the values apart: db.Query("… WHERE id = ?", id), or $1 with PostgreSQL.',
    },
  },
  imported: { title: [/^(?:blind )?SQL injection\b/i], rank: 11, cwe: [89] },
};

/** Faults of syntax only. A failed cast says that a value was bound, as it should be. */
const SYNTAX_ERROR = new RegExp(
  [
    'error in your SQL syntax',
    'unrecognized token: ',
    'near .{1,80}: syntax error',
    '(?:SQLITE_ERROR|sqlite3?\\.OperationalError|SQLiteException|SqliteError)',
    'incomplete input',
    'unterminated quoted (?:string|identifier)',
    'syntax error at (?:or near|end of input)',
    'Unclosed quotation mark',
    'Incorrect syntax near',
    'ORA-0(?:09\\d\\d|17(?:40|56))',
    'SQLSTATE\\[42(?:000|601)\\]',
    'SQL(?:Syntax|Grammar)(?:Error)?Exception',
  ].join('|'),
  'i',
);

/** A syntax error wherever it stands in SQL, and plain text to a shell. */
const NOT_SQL = '=,=';
/** Not all: the value may go into a second statement, which a condition does not mend. */
const MIN_SHARE_MENDED = 0.25;
/** One fits a statement. A page on which more seem to is different every time. */
const MAX_CONTEXTS_THAT_MEND = 2;
const IS_CONDITION = /^[\w.]+ ?(?:[<>!]?=|[<>]) ?[\w.']+$/;

export const sqlInjection: InputCheck = {
  ...SQL_INJECTION,
  needsRecord: true,
  accepts: () => true,
  triesRejectingInput: () => true,
  // Quotes change nothing where no row matched to begin with.
  showsPromise: async (input, probe) => isMadeUp(input.value) || quotesHaveEffect(input, probe),

  async run(input, probe) {
    if (probe.isRejecting && input.in === 'path' && !(await takesCondition(input, probe))) return undefined;
    const [baseline, broken] = [await probe.baseline(), await sendQuotes(input, probe)];
    const hasNewError = SYNTAX_ERROR.test(broken.text) && !SYNTAX_ERROR.test(baseline.text);
    const proof =
      (hasNewError ? await byError(input, probe) : undefined) ?? (await byConditions(input, broken, probe));
    return proof && probe.found(proof);
  },
};

/** If breaking the statement changes nothing, neither will a false condition, unless no row matched to begin with. */
function contextsOf(input: InsertionPoint, showsBreak: boolean, probe: Probe): Context[] {
  const { value } = input;
  const ofEmpty = isMadeUp(value) ? [inString(''), inBracketedString('')] : [];
  const ofNumber = numberContextsOf(input, probe);
  if (!showsBreak) return isMadeUp(value) || value === '' ? [...ofEmpty, ...ofNumber] : [];
  const mayBeColumn = namesAnOrder(input) || (/^[a-z][\w.]*$/i.test(value) && !isMadeUp(value));
  const mayBeCondition = IS_CONDITION.test(value) || (mayBeColumn && !probe.takesShortcuts);
  return [
    ...ofNumber,
    ...ofEmpty,
    inString(value),
    inString(value, '"'),
    ...(isMadeUp(value) ? [] : [inBracketedString(value)]),
    ...(mayBeColumn ? [inOrder(value)] : []),
    ...(mayBeCondition ? [afterCondition(value)] : []),
  ];
}

async function byConditions(
  input: InsertionPoint,
  broken: ProbeResponse,
  probe: Probe,
): Promise<Proof | undefined> {
  const again = (): Promise<ProbeResponse> => repeatQuotes(input, probe);
  const isLikeBroken = async (probed: ProbeResponse, echoed: string): Promise<boolean> =>
    probe.timesShown(probed) === probe.timesShown(broken) &&
    (isAlike(probed, broken, echoed) ||
      (!probe.takesShortcuts && (await differsOnlyInNoise(probed, broken, again, echoed))));
  const showsBreak = !(await isLikeBroken(await probe.baseline(), input.value));
  let mendedBy = 0;
  let signsOfBreak: Map<string, boolean> | undefined;
  // Where quotes are taken out, they break nothing, and only a false condition shows that a number stands bare.
  for (const context of showsBreak || probe.takesShortcuts || !isNumber(input.value)
    ? []
    : [inNumber(input)]) {
    const opener = context(trueAndFalse().no);
    if (await isLikeBroken(await probe.send(opener), `${opener} ${input.value}`)) continue;
    const proof = await byPairs(context, probe, trueAndFalse, 'True and false conditions');
    if (proof) return proof;
  }
  for (const context of contextsOf(input, showsBreak, probe)) {
    // In the wrong context, a true condition is just one more value that breaks the statement or matches nothing.
    const opener = context(trueAndFalse().yes);
    const [opened, echoed] = [await probe.send(opener), `${opener} ${input.value}`];
    if (await isLikeBroken(opened, echoed)) continue;
    if (probe.takesShortcuts && !isMadeUp(input.value)) {
      signsOfBreak ??= await steadySignsOfBreak(input, probe);
      if (signsOfBreak.size === 0) return undefined;
      if (!mends(signsOf(opened, input.value), signsOfBreak)) continue;
      if (++mendedBy > MAX_CONTEXTS_THAT_MEND)
        throw new Inconclusive('Not tested by conditions: the page changes too much by itself', 'skipped');
    }
    const proof =
      (await byPairs(context, probe, trueAndFalse, 'True and false conditions')) ??
      (await byPairs(context, probe, validAndInvalid, 'Valid and invalid SQL'));
    if (proof) return proof;
  }
  return undefined;
}

/** What the quotes bring (true) or take away (false), twice over. Large pages also differ in what they draw anew. */
async function steadySignsOfBreak(input: InsertionPoint, probe: Probe): Promise<Map<string, boolean>> {
  const signs = (probed: ProbeResponse): Set<string> => signsOf(probed, input.value);
  const ordinary = [await probe.baseline(), await probe.send(input.value)].map(signs);
  const broken = [await sendQuotes(input, probe), await repeatQuotes(input, probe)].map(signs);
  const onlyIn = (own: Set<string>[], others: Set<string>[]): string[] =>
    [...(own[0] ?? [])].filter(
      (sign) => own.every((one) => one.has(sign)) && !others.some((one) => one.has(sign)),
    );
  return new Map([
    ...onlyIn(broken, ordinary).map((sign) => [sign, true] as const),
    ...onlyIn(ordinary, broken).map((sign) => [sign, false] as const),
  ]);
}

/** Whether a response undoes a good part of what the quotes did. */
function mends(signs: Set<string>, ofBreak: Map<string, boolean>): boolean {
  const undone = [...ofBreak].filter(([sign, isBrought]) => signs.has(sign) !== isBrought);
  return undone.length >= MIN_SHARE_MENDED * ofBreak.size;
}

/**
 * An error counts only if it goes away once the SQL is valid: a page may show one for any odd value.
 * A shell complains of a lone quote in the same words, so paired quotes around what is no SQL must fail too.
 */
async function byError({ value }: InsertionPoint, probe: Probe): Promise<Proof | undefined> {
  const attempts: [breaking: string, valid: string, paired?: string][] = [
    [`${value}'`, `${value}''`, `${value}'${NOT_SQL}'`],
    [`${value}"`, `${value}""`, `${value}"${NOT_SQL}"`],
    [`${value} AND`, `${value} AND 1=1`],
    [`${value},`, `${value},1`],
  ];
  for (const [breaking, valid, paired] of attempts) {
    const broken = await probe.send(breaking);
    const [error] = SYNTAX_ERROR.exec(broken.text) ?? [];
    if (error === undefined) continue;
    const control = await probe.send(valid);
    if (SYNTAX_ERROR.test(control.text)) continue;
    if (paired !== undefined && !SYNTAX_ERROR.test((await probe.send(paired)).text)) continue;
    const repeat = await probe.send(breaking);
    if (!SYNTAX_ERROR.test(repeat.text) || SYNTAX_ERROR.test((await probe.send(valid)).text)) continue;
    const summary = `${breaking} causes a SQL syntax error, and ${valid}, which is valid SQL, does not`;
    return { summary, exhibits: [showing(broken, error), showing(control), showing(repeat, error)] };
  }
  return undefined;
}

function byPairs(
  context: Context,
  probe: Probe,
  newConditions: () => Pair,
  what: string,
): Promise<Proof | undefined> {
  const newPair = (spoil = (condition: string): string => condition): Pair => {
    const { yes, no } = newConditions();
    return { yes: context(spoil(yes)), no: context(spoil(no)) };
  };
  return proveByPairs(what, probe, newPair, [
    newPair((condition) => `${condition} ${NOT_SQL}`),
    // Of the same length, since a longer value may be refused before it is echoed.
    newPair((condition) => condition.replace('=', ')')),
  ]);
}

/** The two differ in one number, and only working out the sum tells which is which. */
function trueAndFalse(): Pair {
  const [a, b] = [randomInt(2000, 4000), randomInt(2000, 4000)];
  return { yes: `${a}+${b}=${a + b}`, no: `${a}+${b}=${a + b + (randomInt(2) ? 1 : -1)}` };
}

/** The same characters, words and commas, so that only a reader of SQL tells them apart. */
function validAndInvalid(): Pair {
  const number = randomInt(2000, 9000);
  return { yes: `${number}=COALESCE(NULL,0 +${number})`, no: `${number}=COALESCE(NULL+,0 ${number})` };
}

/** Most of a path belongs to the router, which rejects even a true condition. */
async function takesCondition(input: InsertionPoint, probe: Probe): Promise<boolean> {
  const { response: rejected } = await probe.sendMarker();
  for (const context of [...(isNumber(input.value) ? [inNumber(input)] : []), inString(input.value)]) {
    const { status, isLanding } = (await probe.send(context(trueAndFalse().yes))).response;
    if (status !== rejected.status || isLanding !== rejected.isLanding) return true;
  }
  return false;
}
