import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Redactor } from '../../../src/core/shared/redaction/redact.js';

const redactor = new Redactor();
const SECRET = 'Zq81kVb0TTx4';

/** `§` stands for the secret in what is given, and for its redaction in what is expected. */
function expectRedacted(redact: (text: string) => string, template: string, secret = SECRET) {
  const expected = template.replaceAll('§', '[redacted]');
  expect(redact(template.replaceAll('§', secret))).toBe(expected);
  expect(redact(expected)).toBe(expected);
  expect(redactor.text(expected)).toBe(expected);
}

test.for([
  'https://a.test/x?key=§&page=2',
  'https://a.test/cb?code=§',
  'https://a.test/x?api%5Fsecret=§&user%5Bpassword%5D=§&apiKey=§&license_key=§',
  'https://a.test/#access_token=§&expires_in=3600',
  'https://a.test/#/reset?code=§',
  'https://a.test/cart;jsessionid=§/items?sort=name',
  'https://ann:§@a.test/',
  'https://§@git.test/repository',
  'https://a.test/login?next=%2Fcb%3Ftoken%3D§',
  '/x?a=1&amp;key=§',
  'a.test/x?key=§',
])('a URL: %s', (url) => {
  expectRedacted((text) => redactor.url(text), url);
  expectRedacted((text) => redactor.text(text), `It redirects (to ${url}), and stops.`);
});

test.for([
  'api_secret=§&q=shoes',
  'password=§',
  'q=a+b&password_confirmation=§&Kennwort=§',
  '{"api_secret": "§", "n": 12345678901234567890,\n "user": {"newPassword": "§", "name": "Ann"}}',
  '{"credentials":{"first":["§"]},"after":"kept"}',
  '[{"name":"password","value":"§"},{"name":"city","value":"Bonn"}]',
  '{"query":"mutation { login(password: \\"§\\") { id } }"}',
  '{"redirect":"https://a.test/?key=§"}',
  'data=%7B%22token%22%3A%22§%22%7D',
  '--b\r\nContent-Disposition: form-data; name="api_secret"\r\n\r\n§\r\n--b\r\nContent-Disposition: form-data; name="q"\r\n\r\nshoes\r\n--b--\r\n',
  '<login><user>ann</user><w:Password Type="text">§</w:Password></login>',
  '<input value="§" type="hidden" name="csrf_token"><input name="q" value="shoes">',
])('a body: %j', (body) => {
  expectRedacted((text) => redactor.body(text), body);
  expectRedacted(
    (text) => redactor.message(text, 'request'),
    `POST /?key=§ HTTP/1.1\nReferer: http://a.test/?code=§\n\n${body}`,
  );
  expectRedacted((text) => redactor.command(text), `curl --data-raw '${body}' 'http://a.test/?a=1&key=§'`);
});

test('a password goes whole, whatever it is made of', () => {
  const passwords = fc.string({ minLength: 1, unit: 'grapheme' }).filter((text) => text.length > 9);
  fc.assert(
    fc.property(fc.oneof(passwords, fc.string({ minLength: 10 })), (password) => {
      expect(redactor.body(`${new URLSearchParams({ password, a: '1' })}`)).toBe('password=[redacted]&a=1');
      expect(redactor.body(JSON.stringify({ password, a: 1 }))).toBe('{"password":"[redacted]","a":1}');
    }),
    { seed: 1 },
  );
  expect(redactor.body('{"pin":1234,"password":"cut sho')).toBe(
    '{"pin":"[redacted]","password":"[redacted]"',
  );
});

describe('one field', () => {
  test.for([
    ['code', 'DE'],
    ['code', '404'],
    ['key', 'colour'],
    ['sort_key', 'created_at'],
    ['zip_code', '10115'],
    ['token_type', 'bearer'],
    ['author', 'jane1984doe'],
    ['has_password', 'true'],
    ['id', '7c9e6679-7425-40de-944b-e07fc1f90ae7'],
    ['code', "DE' AND 2201+3310=5511-- -"],
    ['key', '../../../../etc/passwd'],
    ['key', '/etc/passwd'],
    ['key', 'parapetqwerty"><parapetqwerty>'],
    ['code', '<script>alert(1)</script>'],
    ['code', '{{12345*23456}}'],
    ['key', 'https://parapetqwerty.invalid/'],
  ])('%s=%s is no secret', ([name, value]) => expect(redactor.field(name!, value!)).toBe(value));

  test.for([
    ['code', '482913', '[redacted]'],
    ['key', 'open-sesame', '[redacted]'],
    ['key', 'ab3 Zk9/QmVyeW5hbWVzb21l Xy7Tq==', '[redacted]'],
    ['k', 'Zq81kVb0TTx4mN7pLw2RcY5dHs9JfA3e', '[redacted]'],
    ['key', `${SECRET}' AND 1=1-- -`, "[redacted]' AND 1=1-- -"],
    ['q', 'given-by-the-user', '[redacted]'],
  ])('%s=%s is shown as %s', ([name, value, shown]) =>
    expect(new Redactor(['given-by-the-user']).field(name!, value!)).toBe(shown),
  );

  test('a payload that a probe sent stays, even in a password', () => {
    const probing = new Redactor();
    probing.spare('password', `${SECRET}' OR 1=1`, SECRET);
    probing.spare('password', '../etc/passwd', SECRET);
    expect(probing.field('password', `${SECRET}' OR 1=1`)).toBe("[redacted]' OR 1=1");
    expect(probing.field('password', '../etc/passwd')).toBe('../etc/passwd');
    expect(probing.field('password', SECRET)).toBe('[redacted]');
  });
});

test("a response keeps its error codes, and loses the request's secrets", () => {
  const response = (echo: string) =>
    `HTTP/1.1 500\nlocation: /x/${echo}\n\n{"code":"ER_PARSE_ERROR","near":"${echo}"} <Code>NoSuchBucket</Code>`;
  const { exchanges, summary } = redactor.evidence({
    summary: `It quotes ${SECRET}`,
    exchanges: [{ request: `GET /?key=${SECRET} HTTP/1.1`, response: response(SECRET) }],
    command: null,
  });
  expect([summary, exchanges[0]!.response]).toEqual(['It quotes [redacted]', response('[redacted]')]);
});

test('hostile text is read to its end', () => {
  for (const piece of [
    '?a=',
    'a="',
    '{"a":',
    '"\\',
    '<a>',
    '://a:',
    ';',
    '/',
    '<input ',
    "'",
    '--a\n',
    '\n\r',
  ])
    for (const start of ['', '{"a":"', 'key=', '--a\n']) {
      const text = `${start}${piece.repeat(20_000)}=`;
      expect(redactor.evidence({ summary: text, exchanges: [], command: text }).summary).not.toBe('');
    }
});
