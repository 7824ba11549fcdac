import { describe, expect, test } from 'vitest';
import { evaluate, tryEvaluate } from '../../../../src/core/scanner/templates/language/evaluate.js';
import { parseFlow } from '../../../../src/core/scanner/templates/language/flow.js';
import { parseJsonQuery } from '../../../../src/core/scanner/templates/language/json-query.js';
import { parseExpression, parseText } from '../../../../src/core/scanner/templates/language/syntax.js';
import {
  BoundExceeded,
  Unsupported,
  type Value,
} from '../../../../src/core/scanner/templates/language/values.js';

const FIELDS = new Map<string, Value>(
  Object.entries({
    body: 'Acme 4.2.1',
    status: 200,
    icon: '\xff\x00\x80',
    sly: '{{md5("a")}}',
    list: ['a', 'b'],
  }),
);
const lookup = (name: string) => FIELDS.get(name);

describe('an expression', () => {
  test.for<[string, Value | undefined]>([
    ['1 + 2 * 3 ** 2 - -1', 20],
    ['status == 200 && !contains(body, "x") || missing', true],
    ['missing || true', undefined],
    ['status == "200"', false],
    ['status > "100"', undefined],
    ['status in (200, 204) ? "v" + status : "no"', 'v200'],
    ['body =~ "^Acme [0-9]"', true],
    [String.raw`regex("\\d\\.\\d", body) && !regex("\d", body)`, true],
    [String.raw`concat('it\'s ', "{{body}}")`, "it's Acme 4.2.1"],
    ['contains_all(tolower(body), "acme", "4.2") && !contains_any(body, "x", "y")', true],
    ['len(icon) + len(list)', 5],
    ['hex_encode(icon) + base64(icon) + url_encode(icon)', 'ff0080/wCA%FF%00%80'],
    ['mmh3("foo") + " " + mmh3("hello") + " " + mmh3("")', '-156908512 613153351 0'],
    ['len(base64_py(repeat("a", 57))) + len(base64_py(repeat("a", 58)))', 77 + 82],
    ['md5("a")', '0cc175b9c0f1b6a831c399e269772661'],
    ['replace_regex(body, "([0-9])\\\\.([0-9])", "$2-$1")', 'Acme 2-4.1'],
    ['trim("..a.b.", ".") + substr(body, 0, 2) + index(split(body, " "), 1)', 'a.bAc4.2.1'],
    ['date_time("%Y-%M-%D %H:%m", 90000)', '1970-01-02 01:00'],
    ['compare_versions("4.10", ">= 4.9.1", "< 5")', true],
    ['compare_versions("v4.2", ">4.2.0")', false],
    ['compare_versions("4.2.0", "<= 4.2, != 4.1")', true],
    ['compare_versions("2.0-rc.2", "< 2.0-rc.10")', true],
    ['compare_versions("trunk", "< 5")', undefined],
    ['contains(body)', undefined],
    ['constructor', undefined],
  ])('%s gives %j', ([source, value]) => {
    expect(tryEvaluate(parseExpression(source), lookup)).toEqual(value);
  });

  test.for([
    'env("HOME")',
    'constructor("a")',
    'wait_for(5)',
    '1 +',
    '"a',
    `${'('.repeat(500)}1${')'.repeat(500)}`,
  ])('%s is refused', (source) => expect(() => parseExpression(source)).toThrow(Unsupported));

  test.for(['repeat(repeat("a", 100000), 100000)', 'replace(repeat("a", 9000), "a", repeat("b", 9000))'])(
    '%s is stopped before it is made',
    (source) => expect(() => evaluate(parseExpression(source), lookup)).toThrow(BoundExceeded),
  );
});

test.for([
  ['/{{status}}/{{to_upper(body)}}', '/200/ACME 4.2.1'],
  ["{{base64('{{status}}:')}}", 'MjAwOg=='],
  ['{"a":{"b":{{status}}}}', '{"a":{"b":200}}'],
  ['{{{status}}}', '{200}'],
  ['{{7*7}} {{ }} {{', '{{7*7}} {{ }} {{'],
  // A value is never read as a template.
  ['{{sly}} {{concat("{{sly}}", sly)}}', '{{md5("a")}} {{md5("a")}}{{md5("a")}}'],
])('the text %s gives %s', ([source, text]) => {
  expect(evaluate(parseText(source!), lookup)).toBe(text);
});

test.for<[string, unknown[]]>([
  ['.users[].name', ['ann', 'bob']],
  [' .users[-1] | .id, .name', [2, 'bob']],
  ['.users[] | select(.id >= 2 and (.name | contains("o"))).name', ['bob']],
  ['."a.b" // "none"', [1]],
  ['.absent // .["a.b"]', [1]],
  ['.users.name?', []],
  ['.. | objects | .id // empty', [1, 2]],
  ['keys', [['a.b', 'users']]],
  ['.constructor', [null]],
])('the JSON query %s gives %j', ([query, values]) => {
  const users = ['ann', 'bob'].map((name, at) => ({ id: at + 1, name }));
  expect(parseJsonQuery(query, 10)({ users, 'a.b': 1 })).toEqual(values);
});

test.for(['$ENV.HOME', 'env', 'input_filename', '.a |', 'def f: f; f'])(
  'the JSON query %s is refused',
  (query) => {
    expect(() => parseJsonQuery(query, 10)).toThrow(Unsupported);
  },
);

describe('a flow', () => {
  const isRequest = (protocol: string, id = '1') => protocol === 'http' && Number(id) <= 3;
  async function trace(source: string): Promise<string> {
    const steps: string[] = [];
    await parseFlow(source, isRequest).run({
      request: async (_, [id], isCondition) => steps.push(`${id}${isCondition ? '?' : ''}`) > 0 && id !== '2',
      get: lookup,
      set: (name, value) => steps.push(`${name}=${value}`),
    });
    return steps.join(' ');
  }

  test.for([
    ['http(1) && http(2) && http(3)', '1? 2?'],
    ['http(1) && (http(2) || http(3))', '1? 2 3'],
    ['if (!http(2) && template.hasOwnProperty("body")) http(1); else http(3)', '2? 1'],
    [
      'for (let one of iterate(template["list"], "c")) { if (one == "b") continue; set("x", one + 1); http(1) }',
      'x=a1 1 x=c1 1',
    ],
  ])('%s runs %s', async ([source, steps]) => {
    expect(await trace(source!)).toBe(steps);
  });

  test.for([
    'while (true) {}',
    'require("fs")',
    'process.exit()',
    'template.constructor.constructor("1")()',
    'http(4)',
    'code()',
    '(() => 1)()',
    'http(1',
  ])('%s is refused', (source) => expect(() => parseFlow(source, isRequest)).toThrow(Unsupported));

  test('counts each operation as a step, since one may join megabytes', async () => {
    const sum = Array(200).fill('a').join(' + ');
    await expect(trace(`${'for (const a of [1,2,3,4,5,6,7,8,9]) '.repeat(2)}${sum};`)).rejects.toThrow(
      BoundExceeded,
    );
  });

  test('is stopped after a bounded number of steps', async () => {
    await expect(trace(`${'for (const a of [1,2,3,4,5,6,7,8,9]) '.repeat(9)};`)).rejects.toThrow(
      BoundExceeded,
    );
  });
});
