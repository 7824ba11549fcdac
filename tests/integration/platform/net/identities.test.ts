import { expect, test } from 'vitest';
import { Credentials } from '../../../../src/core/platform/net/credentials.js';
import { planScan } from '../../../../src/core/results/scans/plan-scan.js';
import { identityOf } from '../../../../src/core/scanner/engine/identity.js';
import { parsePlan } from '../../../../src/core/scanner/engine/plan.js';
import { ANONYMOUS } from '../../../../src/core/shared/contracts/sign-in.js';
import { scan } from '../../../../src/index.js';
import { site } from '../../../labs/servers.js';
import { gateTo } from '../../../support/gate.js';
import { lacks, programPath } from '../../../support/programs.js';
import { installation } from '../../../support/server.js';

/** Gives each user a cookie with their name, and shows who asked. */
async function twoUsers() {
  const lab = await site({
    '/enter': (_, { headers }) => ({ headers: { 'set-cookie': `who=${headers['x-user']}` } }),
    '*': (_, { headers }) => `${headers['x-user']} ${headers.cookie}`,
  });
  const identities = ['ann', 'bob'].map((name) => ({
    name,
    credentials: new Credentials([{ targets: [lab.origin], headers: [{ name: 'X-User', value: name }] }]),
  }));
  const gate = gateTo([lab.origin], { identities, chromium: programPath('chromium') });
  for (const as of ['ann', 'bob', ANONYMOUS])
    await gate.http.send({ url: new URL('/enter', lab.origin), as }, { isVisit: true });
  return { gate, url: new URL(lab.origin) };
}

test('a request carries the headers and cookies of its identity alone', async () => {
  const { gate, url } = await twoUsers();
  const responses = await Promise.all([undefined, 'bob', ANONYMOUS].map((as) => gate.http.send({ url, as })));
  expect(responses.map(({ body }) => `${body}`)).toEqual([
    'ann who=ann',
    'bob who=bob',
    'undefined undefined',
  ]);
  await expect(gate.http.send({ url, as: 'eve' })).rejects.toThrow('no identity "eve"');
});

test.skipIf(lacks('chromium'))('a tab starts with the cookies of its identity, and asks as it', async () => {
  const { gate, url } = await twoUsers();
  const seenBy = (as: string) =>
    gate.browser().withTab(
      (request) => gate.http.send(request),
      30_000,
      async (tab) => {
        await tab.goTo(url.href);
        await tab.settle();
        return tab.evaluate('[document.cookie, document.body.innerText]');
      },
      as,
    );
  expect(await seenBy('bob')).toEqual(['who=bob', 'bob who=bob']);
  expect(await seenBy(ANONYMOUS)).toEqual(['', 'undefined undefined']);
});

test('the first identity crawls, and no identity’s secret is reported', async () => {
  const lab = await site({ '*': (_, { headers }) => `${headers.authorization} second-secret-token` });
  const report = await scan(lab.origin, {
    steps: ['web_crawl'],
    identities: [
      { name: 'first', headers: { Authorization: 'Bearer first-secret-token' } },
      { name: 'second', headers: ['X-Api-Key: second-secret-token'] },
    ],
  });
  expect(lab.requests[0]!.headers.authorization).toBe('Bearer first-secret-token');
  expect(report.scope.identities).toEqual([
    'the holder of the authorization header',
    'the holder of the x-api-key header',
  ]);
  expect(JSON.stringify(report)).not.toContain('secret-token');
});

test('a stored plan with a lone login, and a named identity, are signed in as findings have it stored', async () => {
  const login = { url: 'http://app.test/in', user: 'ann', password: 'correct-horse-7' };
  const plan = await planScan((await installation()).db, {
    targets: ['http://app.test'],
    identities: [{ name: 'first', login, headers: { 'X-Api-Key': 'a-key-of-the-user' } }],
  });
  const headerGrants = [{ targets: plan.targets, headers: plan.identities[0]!.headers }];
  const earlier = parsePlan(JSON.stringify({ ...plan, identities: undefined, login, headerGrants }));
  expect(earlier.identities).toMatchObject([{ login }]);
  for (const one of [plan, earlier])
    expect(identityOf(one)).toBe('the holder of the x-api-key header and user ann');
});
