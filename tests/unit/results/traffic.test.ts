import { inflateSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import type { Exchanged } from '../../../src/core/platform/net/http/exchanged.js';
import { SIGN_IN } from '../../../src/core/platform/net/http/send-options.js';
import type { HttpRequest, HttpResponse } from '../../../src/core/platform/net/http-message.js';
import type { Entry, Tally } from '../../../src/core/results/traffic/entry.js';
import { TrafficRecorder } from '../../../src/core/results/traffic/recorder.js';
import { TRAFFIC_LIMITS } from '../../../src/core/shared/catalogue/limits.js';
import { Redactor } from '../../../src/core/shared/redaction/redact.js';

const SECRET = 'Zq7/made+up=9XkLm2Pw';
const { total, each } = TRAFFIC_LIMITS;

interface Made extends Partial<Omit<HttpRequest, 'url'>>, Partial<Pick<Exchanged, 'options'>> {
  path?: string;
  own?: string[];
  status?: number;
  replied?: HttpResponse['headers'];
  text?: string | Buffer;
}

function exchangeOf({
  path = '/',
  own = [],
  status = 200,
  replied = {},
  text = '',
  options = {},
  ...rest
}: Made): Exchanged {
  const request = { url: new URL(path, 'http://shop.test'), ...rest };
  const response = {
    ...request,
    request,
    status,
    headers: replied,
    body: Buffer.from(text),
    elapsedMs: 1,
    cut: null,
    userHeaders: own,
  };
  const outgoing = { headers: { ...rest.headers }, userHeaders: own };
  return { request, outgoing, options, address: '192.0.2.1', sentAt: performance.now(), response };
}

function record(
  made: Made[],
  { known = [] as string[], before = {}, keepsResponses = true, parts = 1 } = {},
) {
  const used = new Map(Object.entries(before).map(([name, amount]) => [`used ${name}`, amount])) as Tally;
  const recorder = new TrafficRecorder({ keepsResponses, identities: [] }, new Redactor(known), used, parts);
  for (const one of made) recorder.record(exchangeOf(one));
  const { chunks, tally } = recorder.take();
  const entries = chunks.flatMap((chunk): Entry[] =>
    JSON.parse(inflateSync(Buffer.from(chunk, 'base64')).toString()),
  );
  return { entries, tally: Object.fromEntries(tally) };
}

describe('a secret', () => {
  const escaped = encodeURIComponent(SECRET);
  const echoes = [
    SECRET,
    escaped,
    encodeURIComponent(escaped),
    SECRET.replace('/', '\\/'),
    SECRET.replace('/', '&#x2F;'),
    Buffer.from(SECRET).toString('base64'),
  ];
  const echo = { text: `<p>Seen: ${echoes.join(' , ')}</p>`, replied: { location: `/next/${escaped}` } };

  test.for<[string, Made]>([
    ['a cookie', { headers: { cookie: `theme=dark; anything=${escaped}` } }],
    ['a new cookie', { replied: { 'set-cookie': [`anything=${escaped}; HttpOnly`] } }],
    ['Authorization', { headers: { authorization: `Bearer ${SECRET}` } }],
    ["a header of the user's", { headers: { 'x-tenant': SECRET }, own: ['X-Tenant'] }],
    ["a page's header", { headers: { 'x-csrf-token': SECRET } }],
    ["a response's header", { replied: { 'x-auth-token': SECRET } }],
    ['the query', { path: `/?api_key=${escaped}` }],
    ['the referrer', { headers: { referer: `http://shop.test/reset?token=${escaped}` } }],
    ['a form', { body: `user=ann&password=${escaped}` }],
    ['JSON', { body: JSON.stringify({ user: { password: SECRET } }) }],
    ['XML', { body: `<login><password>${SECRET}</password></login>` }],
  ])('in %s is removed there, and where the response echoes it', ([, made]) => {
    const { entries } = record([{ ...echo, ...made, replied: { ...echo.replied, ...made.replied } }]);
    expect(entries[0]?.responseBody).toContain('<p>Seen: [redacted] , [redacted]');
    expect(JSON.stringify(entries)).not.toMatch(/made|9XkLm2Pw|WnE3L21hZGUr/);
  });

  test('that the user gave is removed where no request held it, even across a cut', () => {
    const texts = [-15, -5, 8192 - 15].map(
      (at) => `${'.'.repeat(each.responseBody + at)}${SECRET}${'.'.repeat(9000)}`,
    );
    const { entries } = record([echo, ...texts.map((text) => ({ text }))], { known: [SECRET] });
    expect(JSON.stringify(entries)).not.toMatch(/Zq7|WnE3L21hZGUr/);
    expect(entries[1]).toMatchObject({ omissions: ['responseBodyCut'], responseBytes: texts[0]?.length });
  });

  test.for([
    'host: db\npassword: made up\n',
    'DB_HOST=db\nDB_PASSWORD=made-up\n',
    "[db]\nsecret = 'made-up'\n",
    "define( 'DB_PASSWORD', 'made-up' );",
    "return ['password' => 'made-up'];",
  ])('in the settings file %j is removed', (text) => {
    expect(record([{ text }]).entries[0]?.responseBody).toBe(text.replace(/made.up/, '[redacted]'));
  });

  test('of a sign-in is removed under any name, and no body that may hold one in any form is kept', () => {
    const { entries } = record([
      { body: 'a=ann&b=pw1', text: 'made-up', options: { sender: SIGN_IN } },
      { text: 'made-up', options: { isGuess: true } },
      { text: 'made-up', options: { template: 'exposed-env' } },
      { text: Buffer.from('made-up', 'utf16le') },
    ]);
    expect(entries[0]?.body).toBe('a=[redacted]&b=[redacted]');
    expect(entries.map(({ responseBody, omissions }) => responseBody ?? omissions.join())).toEqual([
      'signIn',
      'leak',
      'leak',
      'binary',
    ]);
  });

  test("is told from a probe's payload and from a cookie that remembers a page", () => {
    const headers = { cookie: "last=%2Fcatalogue%2Fstone; sort=name' OR 1" };
    const [entry] = record([{ path: '/catalogue/stone', headers, cookies: { sort: "name' OR 1" } }]).entries;
    expect(entry).toMatchObject({
      target: '/catalogue/stone',
      headers: [['cookie', "last=[redacted]; sort=name' OR 1"]],
    });
  });
});

describe('the limits', () => {
  const whole = { body: 'q=1', replied: { server: 'lab' }, text: 'Hello' };

  test("drop a response's body, its headers and a request's body each by itself, and count it", () => {
    const { requests, ...others } = total;
    const { entries, tally } = record([whole], { before: others });
    expect(entries).toMatchObject([
      { target: '/', status: 200, bodyBytes: 3, responseBytes: 5, responseHeaders: [] },
    ]);
    expect(JSON.stringify(entries)).not.toMatch(/Hello|q=1/);
    expect(tally).toMatchObject({ listed: 1, requestBody: 1, responseHeaders: 1, responseBody: 1 });
    expect(record([whole], { before: { requests } })).toEqual({
      entries: [],
      tally: { listed: 0, request: 1 },
    });
  });

  test('leave no echo of a secret in a part that they dropped', () => {
    const made = {
      replied: { 'set-cookie': `visit=${SECRET}` },
      body: 'token=made-up-77',
      text: `${SECRET} made-up-77`,
    };
    const before = { responseHeaders: total.responseHeaders, requestBodies: total.requestBodies };
    expect(record([made], { before }).entries[0]?.responseBody).toBe('[redacted] [redacted]');
  });

  test('are shared by the parts of a scan', () => {
    const before = { responseBodies: total.responseBodies - 20 };
    const kept = (parts: number) =>
      record([whole, whole, whole], { before, parts }).entries.filter((one) => one.responseBody);
    expect([kept(1).length, kept(2).length]).toEqual([3, 2]);
  });

  test('list only the first guesses that miss, unless the file was asked for', () => {
    const guesses = [404, 404, 404, 200].map((status) => ({ status, options: { isGuess: true } }));
    const before = { misses: TRAFFIC_LIMITS.misses - 1 };
    const { entries, tally } = record(guesses, { before, keepsResponses: false });
    expect([entries.map(({ status }) => status), tally.miss]).toEqual([[404, 200], 2]);
    expect(record(guesses, { before }).entries).toHaveLength(4);
  });

  test('cut hostile headers', () => {
    const replied = Object.fromEntries(
      Array.from({ length: 500 }, (_, at) => [`x-${at}`, 'a '.repeat(2000)]),
    );
    const [entry] = record([{ replied }]).entries;
    expect(entry?.omissions).toEqual(['headCut']);
    expect(JSON.stringify(entry).length).toBeLessThan(each.head + 1000);
  });
});
