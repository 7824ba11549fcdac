import { randomInt } from 'node:crypto';
import type { CheckInfo } from '../../../engine/check.js';
import type { Input } from '../../http/inputs.js';
import { MARKER_PREFIX } from '../../http/marker.js';
import { type InputCheck, type Probe, type Proof, showing } from '../../http/probe.js';
import { findDifference, isAlike, type Pair } from './differential.js';

export const SQL_INJECTION: CheckInfo = {
  id: 'sql-injection',
  title: 'SQL injection',
  description:
    'This input becomes part of a SQL statement, so an attacker can read or change what the database holds.',
  severity: 'critical',
  cwe: [89],
  remediation:
    'Pass the value as a bound parameter. Where it names a column or an order, pick that from a fixed list.',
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

/** Wraps a condition so that the statement stays valid. Always AND: OR could widen an UPDATE or a DELETE. */
export type Context = (condition: string) => string;

function isMadeUp(value: string): boolean {
  return value === 'test' || value === MARKER_PREFIX;
}

export function contextsOf({ value }: Input): Context[] {
  // LIKE closes a pattern's string as well as a plain one.
  const quoted =
    (start: string, quote: string): Context =>
    (condition) =>
      `${start}${quote} AND ${condition} AND ${quote}a${quote} LIKE ${quote}a`;
  const contexts = [quoted(value, "'"), quoted(value, '"')];
  if (/^-?\d+(?:\.\d+)?$/.test(value)) contexts.unshift((condition) => `${value} AND ${condition}`);
  // A made-up search word matches no row, and then no condition shows. An empty one matches all.
  if (isMadeUp(value)) contexts.push(quoted('', "'"));
  return contexts;
}

export const sqlInjection: InputCheck = {
  ...SQL_INJECTION,

  async run(input, probe) {
    const [baseline, broken] = [await probe.baseline(), await probe.send(`${input.value}'"`)];
    const hasNewError = SYNTAX_ERROR.test(broken.text) && !SYNTAX_ERROR.test(baseline.text);
    const isUpset = broken.reply.status >= 500 && baseline.reply.status < 500;
    // If breaking the statement changes nothing, neither will a false condition, unless no row matched to begin with.
    const mayShow = isMadeUp(input.value) || !isAlike(baseline, broken);
    const proof =
      (hasNewError ? await byError(input, probe) : undefined) ??
      (mayShow ? await byPairs(input, probe, trueAndFalse, 'True and false conditions') : undefined) ??
      (isUpset || hasNewError
        ? await byPairs(input, probe, validAndInvalid, 'Valid and invalid SQL')
        : undefined);
    return proof && probe.found(proof);
  },
};

/** An error counts only if mending the SQL mends it: a page may show one for any odd value. */
async function byError({ value }: Input, probe: Probe): Promise<Proof | undefined> {
  const pairs = [
    [`${value}'`, `${value}''`],
    [`${value}"`, `${value}""`],
    [`${value} AND`, `${value} AND 1=1`],
    [`${value},`, `${value},1`],
  ] as const;
  for (const [breaking, mended] of pairs) {
    const broken = await probe.send(breaking);
    const [error] = SYNTAX_ERROR.exec(broken.text) ?? [];
    if (error === undefined) continue;
    const control = await probe.send(mended);
    if (SYNTAX_ERROR.test(control.text)) continue;
    const repeat = await probe.send(breaking);
    if (!SYNTAX_ERROR.test(repeat.text) || SYNTAX_ERROR.test((await probe.send(mended)).text)) continue;
    const summary = `${breaking} causes a SQL syntax error, and ${mended}, which is valid SQL, does not`;
    return { summary, exhibits: [showing(broken, error), showing(control), showing(repeat, error)] };
  }
  return undefined;
}

async function byPairs(
  input: Input,
  probe: Probe,
  newConditions: () => Pair,
  what: string,
): Promise<Proof | undefined> {
  for (const context of contextsOf(input)) {
    const difference = await findDifference(probe, () => {
      const { yes, no } = newConditions();
      return { yes: context(yes), no: context(no) };
    });
    if (!difference) continue;
    const [first, ...rest] = difference.answers;
    // The sign alone is shown: the rows around it are no part of the proof.
    const exhibit = ({ reply, text }: typeof first) => ({
      reply,
      excerpt: text.toLowerCase().includes(difference.sign) ? `…${difference.sign}…` : undefined,
    });
    const summary = `${what} give different replies ("${difference.sign}"), alike in ten pairs sent in random order`;
    return { summary, exhibits: [exhibit(first), ...rest.map(exhibit)] };
  }
  return undefined;
}

/** The two differ in one number, and only working out the sum tells which is which. */
function trueAndFalse(): Pair {
  const [a, b] = [randomInt(2000, 4000), randomInt(2000, 4000)];
  return { yes: `${a}+${b}=${a + b}`, no: `${a}+${b}=${a + b + (randomInt(2) ? 1 : -1)}` };
}

function validAndInvalid(): Pair {
  const number = randomInt(2000, 9000);
  return { yes: `${number}=COALESCE(NULL,${number})`, no: `${number}=COALESCE(NULL ${number})` };
}
