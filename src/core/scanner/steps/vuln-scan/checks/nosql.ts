import type { HttpResponse } from '../../../../platform/net/http-message.js';
import type { Json } from '../../../../shared/readers/parse-json.js';
import { isMadeUp, newMarker, newProduct } from '../../../web/pages/marker.js';
import type { InputCheck, Probe, Proof } from '../../../web/probing/probe.js';
import { isAlike } from '../../../web/probing/words.js';
import { asText } from '../../../web/requests/insertion/slot.js';
import { type InsertionPoint, takesStructure } from '../../../web/requests/insertion-points.js';
import { isWrite } from '../../../web/requests/request-template.js';
import { mapPair, proveByPairs } from './conditions.js';
import type { Pair } from './differential.js';
import { effectOfQuotes, mindsQuotes } from './quotes.js';
import { type Context, isNumber } from './sql-contexts.js';

const OBJECT_ID = /^[\da-f]{24}$/;
const USUAL_STACK = /^express\b|\b(?:node|next|nest)\.?js\b|\bconnect\.sid=/i;
const NAMES_A_SECRET = /pass|pwd|token|key|code|secret|pin\b|otp|auth|session/i;

type Operators = Record<string, Json>;

const NOSQL_INJECTION: Omit<InputCheck, 'run'> = {
  id: 'nosql-injection',
  title: 'NoSQL injection',
  description:
    'This input can add operators or code to a query of a document database, so an attacker can read other records, or get past a check that it makes.',
  severity: 'critical',
  cwe: [943],
  remediation:
    'Refuse a value that is not a string or a number before it reaches a query, and never build $where or another script from input.',
  topics: ['application'],
  fix: {
    action: 'Keep operators out of document queries',
    advice: {
      express:
        "check each value's type with a schema. With Mongoose, also set('sanitizeFilter', true). In a query string, name[$ne]=x arrives as an object.",
      node: "check each value's type with a schema, and compare with { name: { $eq: name } }.",
      php: 'refuse the value unless is_string(), since name[$ne]=x arrives as an array.',
      python: 'refuse the value unless isinstance(name, str), or validate the body with a model.',
      java: 'build the query with Filters.eq("name", name) or Criteria, never by parsing text that holds input.',
      ruby: 'call to_s on the value, or permit it as a scalar, before it reaches where().',
    },
  },
  imported: { title: [/^(?:blind )?(?:NoSQL|MongoDB) injection\b/i], rank: 10, cwe: [943] },
  needsRecord: true,
  triesRejectingInput: (input) => input.in !== 'path',
};

export const nosqlOperatorInjection: InputCheck = {
  ...NOSQL_INJECTION,
  technique: 'operators',
  accepts: takesStructure,
  isHintedAt: mayQueryDocuments,
  async run(input, probe) {
    const proof = await byOperators(input, probe);
    return proof && probe.found(proof);
  },
};

export const nosqlScriptInjection: InputCheck = {
  ...NOSQL_INJECTION,
  technique: 'script',
  impliedBy: NOSQL_INJECTION.id,
  async run(input, probe) {
    const proof = await byScript(input, probe);
    return proof && probe.found(proof);
  },
};

async function byOperators(input: InsertionPoint, probe: Probe): Promise<Proof | undefined> {
  const baseline = await probe.baseline();
  const { differs } = await effectOfQuotes(input, probe);
  const mayMatter = differs || input.operation.purpose === 'sign-in form' || isSearchWord(input);
  if (probe.takesShortcuts && !mayMatter) return undefined;

  const own = typedValueOf(input);
  const getsOrdinary = async (value: Json): Promise<boolean> =>
    isAlike(await probe.send(value), baseline, asText(value));
  const prove = (what: string, newPair: () => Pair<Operators>): Promise<Proof | undefined> => {
    const { yes, no } = newPair();
    return proveByPairs(what, probe, newPair, [{ yes: withoutDollars(yes), no: withoutDollars(no) }]);
  };
  const trueAndFalse = 'True and false query operators';

  if (differs) {
    // Neither matches more than the value itself does.
    const newPair = (): Pair<Operators> => ({
      yes: { $eq: own, $ne: isNumber(input.value) ? -7 : otherThan(input.value) },
      no: { $eq: own, $ne: own },
    });
    return (await getsOrdinary(newPair().yes)) ? prove(trueAndFalse, newPair) : undefined;
  }
  if (isSearchWord(input)) {
    // This matches what an empty search does.
    const newPair = (): Pair<Operators> => ({ yes: { $ne: own }, no: { $eq: own } });
    const isRead = !(await getsOrdinary(newPair().yes)) && (await getsOrdinary(newPair().no));
    return isRead ? prove(trueAndFalse, newPair) : undefined;
  }
  const pair: Pair<Operators> = { yes: { $in: [own] }, no: { $ni: [own] } };
  const isRead = !(await getsOrdinary(pair.no)) && (await getsOrdinary(pair.yes));
  return isRead ? prove('A query operator and a misspelt one', () => pair) : undefined;
}

/** The condition is JavaScript, as in `$where`, and a true one leaves the record where it was. */
export async function byScript(input: InsertionPoint, probe: Probe): Promise<Proof | undefined> {
  const { value } = input;
  const { differs } = await effectOfQuotes(input, probe);
  if (!differs || (probe.takesShortcuts && !(await mindsQuotes(input, probe)))) return undefined;
  const contexts: Context[] = [
    ...(isNumber(value) ? [(condition: string) => `${value}&&${condition}`] : []),
    ...["'", '"'].map(
      (quote) => (condition: string) => `${value}${quote}&&${condition}&&${quote}a${quote}==${quote}a`,
    ),
  ];
  for (const context of contexts) {
    const opener = context(scriptConditions().yes);
    const opened = await probe.once(`script ${context('')}`, () => probe.send(opener));
    if (!isAlike(opened, await probe.baseline(), opener)) continue;
    const control = mapPair(scriptConditions(), (condition) => context(`${condition}=,=`));
    const newPair = (): Pair => mapPair(scriptConditions(), context);
    const proof = await proveByPairs('True and false JavaScript conditions', probe, newPair, [control]);
    if (proof) return proof;
  }
  return undefined;
}

function scriptConditions(): Pair {
  const { sum, result } = newProduct();
  const call = `Math.imul(${sum.replace('*', ',')})`;
  return { yes: `${call}==${result}`, no: `${call}==${Number(result) + 1}` };
}

/** Whether the value or the stack is of a kind that often comes with such a database. */
function mayQueryDocuments(input: InsertionPoint, { headers }: HttpResponse): boolean {
  return (
    input.in === 'json' ||
    OBJECT_ID.test(input.value) ||
    USUAL_STACK.test(`${headers['x-powered-by']} ${headers['set-cookie']}`) ||
    (String(headers.etag).startsWith('W/"') && String(headers['content-type']).includes('json'))
  );
}

/** Only such a value is ever negated. Anywhere else that could change more records, or sign in. */
function isSearchWord({ operation: template, name, value }: InsertionPoint): boolean {
  return (
    isMadeUp(value) && !isWrite(template) && template.purpose !== 'sign-in form' && !NAMES_A_SECRET.test(name)
  );
}

/** Of the value's own kind, since a typed field refuses any other. */
function otherThan(value: string): string {
  return OBJECT_ID.test(value) ? '0'.repeat(24) : newMarker();
}

function typedValueOf({ operation: { body }, in: where, within, at, value }: InsertionPoint): Json {
  if (where !== 'json' || within || body?.type !== 'json') return value;
  return at.reduce<Json>((json, key) => (json as Operators)[key] ?? value, body.value);
}

function withoutDollars(operators: Operators): Operators {
  return Object.fromEntries(Object.entries(operators).map(([key, value]) => [key.replace('$', '_'), value]));
}
