import { randomBytes, randomInt } from 'node:crypto';
import type { IncomingHttpHeaders } from 'node:http';
import { describe, expect, test } from 'vitest';
import { applyPolicy } from '../../../../src/core/results/ci/policy.js';
import { fingerprintOf } from '../../../../src/core/scanner/places/fingerprint.js';
import { type Finding, type Report, scan } from '../../../../src/index.js';
import { fileOf, json, openApi, SIGNED_IN } from '../../../labs/api.js';
import { HARDENED, type Handler, links, type MockResponse, site, typed } from '../../../labs/servers.js';
import { engagement } from '../../../support/engagement.js';
import { findingsOf } from '../../../support/reports.js';

const CORS = 'cors-misconfiguration';
const API = 'api-missing-authentication';
const PASSWORD = 'password-over-http';
const BASIC = [`Authorization: Basic ${btoa('ann:long-password')}`];

const pathsOf = ({ places }: Finding) => places.map((place) => new URL(place).pathname).sort();
const isKnown = ({ cookie, authorization }: IncomingHttpHeaders) => Boolean(cookie ?? authorization);

function trusting(bodyFor: (headers: IncomingHttpHeaders) => object, isOn = () => true): Handler {
  return (_url, { headers }) =>
    typed('application/json', JSON.stringify(bodyFor(headers)), {
      ...(headers.origin &&
        isOn() && {
          'access-control-allow-origin': headers.origin,
          'access-control-allow-credentials': 'true',
        }),
    });
}

describe.concurrent('permissive CORS', () => {
  const account = (headers: IncomingHttpHeaders) => ({ name: isKnown(headers) ? 'Ann' : null });
  const noisy = (headers: IncomingHttpHeaders) => ({
    nonce: isKnown(headers) ? '4f1c9a77e2' : `1${randomBytes(5).toString('hex')}`,
    time: new Date(),
    tip: ['sale', 'news', 'offer'][randomInt(3)],
  });
  const key = (headers: IncomingHttpHeaders) => ({ key: isKnown(headers) ? '4f1c9a77e2aa' : '' });

  test.for<[string, string, typeof account | typeof noisy | typeof key, string | undefined, string[]]>([
    ['high', 'a cookie with SameSite=None', account, 'id=1; SameSite=None', []],
    ['high', "the user's own cookie", account, undefined, ['Cookie: id=abcdef123456']],
    ['high', 'Basic credentials', account, undefined, BASIC],
    ['high', 'a key that only the user gets', key, 'id=1', []],
    ['low', 'a cookie with SameSite=Lax', account, 'id=1; SameSite=Lax', []],
    ['low', 'a bearer token', account, undefined, SIGNED_IN],
    ['low', 'no credentials', account, undefined, []],
    ['low', 'nonces, times and tips alone', noisy, 'id=1', []],
  ])('is one %s finding with %s', async ([severity, , body, cookie, headers], { expect }) => {
    const { origin } = await site({
      '/': { headers: cookie ? { 'set-cookie': cookie } : {}, body: links('/a', '/b') },
      '/a': trusting(body),
      '/b': trusting(body),
    });
    const report = await scan(origin, { steps: ['web_security_advanced'], headers });
    expect(findingsOf(report, CORS).map((one) => [one.severity, pathsOf(one)])).toEqual([
      [severity, ['/a', '/b']],
    ]);
    expect(JSON.stringify(report)).not.toContain('Ann');
  });

  test('is not fixed by a session that has lapsed', async ({ expect }) => {
    let isLapsed = false;
    const { origin } = await site({ '/': trusting((headers) => account(isLapsed ? {} : headers)) });
    const work = await engagement();
    const found = findingsOf(await work.scan(origin, ['web_security_advanced'], { headers: BASIC }), CORS);
    expect(await work.verdicts(found)).toEqual(['still_there']);
    isLapsed = true;
    expect(await work.verdicts(found)).toEqual(['cannot_tell']);
  });
});

test('an API that needs no credentials: public data is one low finding, and the rest is high', async () => {
  const open: Record<string, MockResponse> = {
    '/version': json({ version: '1.24.0' }),
    '/ping': typed('text/plain', 'pong'),
    '/licences': json([{ key: 'BSD-3-Clause-Attribution', name: 'BSD', url: '/licences/bsd' }]),
    '/limits': json({ page_size: 50, uploads: true, types: ['.png'] }),
    '/authors': json([{ id: 1, name: 'ann', mail: 'ann@noreply.shop.test', page: '/ann' }]),
  };
  const closed: Record<string, MockResponse> = {
    '/kunden': json([{ id: 1, name: 'Ann' }]),
    '/kontakt': json({ wer: 'ann@private.example', seite: '/ann' }),
    '/verkauf': json([{ was: 'Buch', preis: 12 }]),
    '/setup': json({ db_password: 'hunter2' }),
    '/admin/stats': json({ count: 3 }),
    '/linked': json([{ id: 1, url: '/kunden' }]),
    '/table': typed('text/csv', 'name,town\nAnn,Bonn\n'),
  };
  const pages = { ...open, ...closed };
  const { origin } = await site({ ...pages, '/ann': '<h1>ann</h1>' });
  const paths = Object.fromEntries(Object.keys(pages).map((path) => [path, { get: {} }]));
  const found = findingsOf(
    await scan(origin, { steps: ['api_security'], openapi: [fileOf(openApi(paths))] }),
    API,
  );

  const of = (severity: string) => found.filter((one) => one.severity === severity).map(pathsOf);
  expect(of('low')).toEqual([Object.keys(open).sort()]);
  expect(of('high').sort()).toEqual(
    Object.keys(closed)
      .sort()
      .map((path) => [path]),
  );
});

describe.concurrent.for<[check: string, step: string, parameter: string | null, severity: string]>([
  [CORS, 'web_security_advanced', null, 'high'],
  [API, 'api_security', 'GET', 'high'],
  [PASSWORD, 'web_crawl', 'pin', 'medium'],
])('%s, where each place had a finding of its own,', ([check, step, parameter, severity]) => {
  async function lab() {
    const flawed = new Set(['/a']);
    const page: Handler = (url, request, response) => {
      const isFlawed = flawed.has(url.pathname);
      if (check === CORS)
        return trusting(
          () => ({}),
          () => isFlawed,
        )(url, request, response);
      if (check === API) return isFlawed ? json({ version: '1' }) : json({}, 401);
      return {
        headers: HARDENED,
        body: `<h1>Open the gate of the yard</h1>${isFlawed ? '<form><input type="password" name="pin"></form>' : ''}`,
      };
    };
    const { origin } = await site({ '/': links('/a', '/b', '/c'), '/a': page, '/b': page, '/c': page });
    const openapi = [fileOf(openApi({ '/a': { get: {} }, '/b': { get: {} }, '/c': { get: {} } }))];
    const work = await engagement();
    const rescan = () => work.scan(origin, [step], check === API ? { openapi } : {});
    const [first] = findingsOf(await rescan(), check);
    const alone = { fingerprint: fingerprintOf(check, `${origin}/a`, parameter), parameter, severity };
    return { flawed, work, rescan, former: { ...first, ...alone } as Finding };
  }

  test('keeps that finding, which only a fix closes', async ({ expect }) => {
    const { flawed, work, rescan, former } = await lab();
    const { id, fingerprint } = former;
    await work.db
      .updateTable('findings')
      .set({ fingerprint, status: 'investigating' })
      .where('id', '=', id)
      .execute();
    flawed.add('/b').add('/c');

    const found = findingsOf(await rescan(), check);
    expect(found.find((one) => one.id === id)).toMatchObject({
      change: 'unchanged',
      status: 'investigating',
    });
    expect(found.filter((one) => one.id !== id).map(pathsOf)).toEqual([['/b', '/c']]);
    expect(await work.verdicts([former])).toEqual(['still_there']);
    flawed.delete('/a');
    expect(await work.verdicts([former])).toEqual(['fixed']);
  });

  test('is neither new nor resolved against a baseline', async ({ expect }) => {
    const { flawed, rescan, former } = await lab();
    flawed.add('/b');
    const report: Report = await rescan();
    const changesAgainst = (whole: Finding) => {
      const baseline = {
        scanId: 'b',
        asset: null,
        identities: report.scope.identities,
        urls: report.urls,
        findings: [{ ...whole, whole }],
      };
      return findingsOf(applyPolicy(report, { baseline }).report, check).map(({ change }) => change);
    };
    expect(changesAgainst(former)).toEqual(['unchanged']);
    expect(changesAgainst({ ...former, severity: 'info' })).toContain('new');
  });
});
