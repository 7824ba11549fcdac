import { newProduct } from '../../../web/pages/marker.js';
import type { InputCheck, Probe, ProbeResponse, Proof } from '../../../web/probing/probe.js';
import { isAlike } from '../../../web/probing/words.js';
import type { InsertionPoint } from '../../../web/requests/insertion-points.js';
import { holds, proveArithmetic } from './arithmetic.js';
import { isAccepted, mapPair, proveByPairs } from './conditions.js';
import type { Pair } from './differential.js';
import { byScript } from './nosql.js';
import { effectOfQuotes, mindsQuotes } from './quotes.js';

const NAMES_CODE = /expr|formula|calc|eval|^(?:code|script|php|js|condition|rule)$/i;
const ARITHMETIC = /^[\d\s().]*\d[\s)]*[+*][\d\s+*/().-]*$/;

type Write = (expression: string) => string;

/** How a language joins the value of an expression to the strings around it. */
const JOINS = {
  plus: (expression) => `+(${expression})+`,
  dot: (expression) => `.(${expression}).`,
  python: (expression) => `+(${expression}).__str__()+`,
  ruby: (expression) => `+(${expression}).to_s+`,
} satisfies Record<string, Write>;

interface Language {
  name: string;
  join: Write;
  /** A calculator or a database works out `a*b` too. Only this language works out this. */
  multiply(a: string, b: string): string;
}

const LANGUAGES: readonly Language[] = [
  { name: 'JavaScript', join: JOINS.plus, multiply: (a, b) => `Math.imul(${a},${b})` },
  { name: 'PHP', join: JOINS.dot, multiply: (a, b) => `array_product([${a},${b}])` },
  { name: 'Python', join: JOINS.python, multiply: (a, b) => `(${a}).__mul__(${b})` },
  { name: 'Ruby', join: JOINS.ruby, multiply: (a, b) => `[${a},${b}].inject(:*)` },
  { name: 'Perl', join: JOINS.dot, multiply: (a, b) => `sub{${a}*${b}}->()` },
  {
    name: "Spring's expression language",
    join: JOINS.plus,
    multiply: (a, b) => `T(Math).multiplyExact(${a},${b})`,
  },
  { name: 'OGNL', join: JOINS.plus, multiply: (a, b) => `@java.lang.Math@multiplyExact(${a},${b})` },
  { name: 'Groovy or MVEL', join: JOINS.plus, multiply: (a, b) => `Math.multiplyExact(${a},${b})` },
];

/** Where in the code the input may stand. */
interface Place {
  write: Write;
  languages: readonly Language[];
}

export const codeInjection: InputCheck = {
  id: 'code-injection',
  title: 'Code or expression injection',
  description:
    'This input is evaluated as code or as an expression of a programming language, so an attacker can run code on the server.',
  severity: 'critical',
  cwe: [94, 95, 917],
  remediation:
    'Never evaluate text that holds input. Parse data with a parser for its format, and formulas with a library that can only calculate.',
  topics: ['application'],
  fix: {
    action: 'Stop evaluating input as code',
    advice: {
      node: 'remove eval(), new Function() and vm.run…(), none of which is a sandbox. Read data with JSON.parse().',
      php: 'remove eval() and create_function(). Read data with json_decode(), and choose functions from a fixed list.',
      python: 'remove eval() and exec(). Read literals with ast.literal_eval() or json.loads().',
      spring: 'parse only fixed expressions, and pass input as a variable of a SimpleEvaluationContext.',
      java: 'give no input to an OGNL, MVEL, Groovy or script engine. Pass it as a variable of a fixed expression.',
      ruby: 'remove eval and instance_eval, and give public_send only names from a fixed list.',
    },
  },
  imported: {
    title: [
      /^(?:server[ -]side |PHP |Python |Ruby |Perl )?(?:code|JavaScript code|expression language) injection\b/i,
    ],
    rank: 11,
    cwe: [95, 917],
  },
  triesFailingRequest: seemsCode,
  triesRejectingInput: (input) => input.in !== 'path',

  async run(input, probe) {
    const { broken, isError } = await effectOfQuotes(input, probe);
    const unbroken: Place[] = [];
    for (const place of await placesOf(input, probe)) {
      const { sum, result } = newProduct();
      const opened = await probe.send(place.write(sum));
      const proof = holds(opened.text, result) ? await byResult(place, probe) : undefined;
      if (proof) return probe.found(proof);
      if (isError && !isAlike(opened, broken, `${place.write(sum)} ${input.value}`)) unbroken.push(place);
    }
    // A script that selects records is reported as NoSQL injection.
    if (unbroken.length === 0 || (!probe.isRetest && (await byScript(input, probe)))) return undefined;
    for (const place of unbroken) {
      const proof = await byValidity(place, broken, probe);
      if (proof) return probe.found(proof);
    }
    return undefined;
  },
};

function seemsCode({ name, value }: InsertionPoint): boolean {
  return NAMES_CODE.test(name) || ARITHMETIC.test(value);
}

async function placesOf(input: InsertionPoint, probe: Probe): Promise<Place[]> {
  const { value } = input;
  const { broken } = await effectOfQuotes(input, probe);
  const baseline = await probe.baseline();
  // Code that does not parse prints nothing, and its error may be hidden.
  const losesEcho = value !== '' && baseline.text.includes(value) && !broken.text.includes(value);
  const isUpset = (await mindsQuotes(input, probe)) || (losesEcho && !probe.takesShortcuts);
  const isTried = isUpset || seemsCode(input);

  const asWhole = (write: Write): Place => ({ write, languages: LANGUAGES });
  // Within either kind of quotes, the half for the other kind is plain text.
  const inString = (join: Write): Place => ({
    write: (expression) => value + ["'", '"'].map((quote) => quote + join(expression) + quote).join(''),
    languages: LANGUAGES.filter((language) => language.join === join),
  });
  return [
    ...(isTried || !probe.takesShortcuts ? [asWhole((expression) => expression)] : []),
    ...(isUpset ? Object.values(JOINS).map(inString) : []),
    ...(isTried ? [asWhole((expression) => `print(${expression});`)] : []),
  ];
}

async function byResult({ write, languages }: Place, probe: Probe): Promise<Proof | undefined> {
  for (const language of languages) {
    const syntax = { interpreter: language.name, write: (sum: string) => write(inLanguage(language, sum)) };
    const proof = await proveArithmetic(syntax, probe);
    if (proof) return proof;
  }
  return undefined;
}

/** Where no result is shown: the language's own call causes no error, and a misspelt one does. */
async function byValidity(
  { write, languages }: Place,
  broken: ProbeResponse,
  probe: Probe,
): Promise<Proof | undefined> {
  for (const language of languages) {
    const newCalls = (): Pair => {
      const yes = inLanguage(language, newProduct().sum);
      return { yes, no: yes.replace(/([a-z])([a-z])(?=_*[({])/, '$2$1') };
    };
    if (!(await isAccepted(write(newCalls().yes), broken, probe))) continue;
    const control = mapPair(newCalls(), (call) => write(`${call}=,=`));
    const what = `Valid and misspelt calls in ${language.name}`;
    const proof = await proveByPairs(what, probe, () => mapPair(newCalls(), write), [control]);
    if (proof) return proof;
  }
  return undefined;
}

function inLanguage({ multiply }: Language, sum: string): string {
  const [a = '', b = ''] = sum.split('*');
  return multiply(a, b);
}
