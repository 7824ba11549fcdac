import { describe, expect, test } from 'vitest';
import type { Finding, Report } from '../../../../src/index.js';
import { json } from '../../../labs/api.js';
import { OFFICE_FLAWS, office, officeIdentities } from '../../../labs/office.js';
import { type Handler, site } from '../../../labs/servers.js';
import { engagement } from '../../../support/engagement.js';
import { lacks, programPath } from '../../../support/programs.js';

const steps = ['api_security'];

const ofAccess = ({ findings }: Report) =>
  findings.filter(({ cwe }) => cwe.includes(639) || cwe.includes(862));

function routeOf({ location }: Finding): string {
  const { pathname } = new URL(location);
  const matches = (route: string) => RegExp(`^${route.replace(/\{\w+\}/, '[^/]+')}$`).test(pathname);
  return Object.keys(OFFICE_FLAWS).find(matches) ?? pathname;
}

const flawsIn = (report: Report) =>
  ofAccess(report)
    .map((finding) => `${routeOf(finding)} ${finding.cwe}`)
    .sort();
const planted = (...cwes: number[]) =>
  Object.entries(OFFICE_FLAWS)
    .flatMap(([route, cwe]) => (cwes.includes(cwe) ? `${route} ${cwe}` : []))
    .sort();

async function scanOffice(names: string[], fixed: string[] = []) {
  const [lab, work] = [await office(), await engagement()];
  for (const route of fixed) lab.fixed.add(route);
  const report = await work.scan(lab.origin, steps, {
    identities: officeIdentities(...names),
    browser: false,
  });
  return { lab, work, report };
}

describe.concurrent('access control', () => {
  test('finds each planted flaw and no safe twin, and keeps none of the content', async () => {
    const { lab, report } = await scanOffice(['ann', 'bob', 'ada']);
    expect(flawsIn(report)).toEqual(planted(639, 862));
    expect(report.scan.status).toBe('completed');
    expect(JSON.stringify(report)).not.toMatch(/canary|token-of/);
    expect(ofAccess(report).find(({ location }) => location.includes('/notes/'))?.evidence.summary).toContain(
      'title, text',
    );
    expect(lab.requests.filter(({ method, path }) => method !== 'GET' && !path.includes('graphql'))).toEqual(
      [],
    );

    const outcomes = (path: string) =>
      report.access.find(({ url }) => url === lab.origin + path)?.results.map(({ outcome }) => outcome);
    expect(outcomes('/invoices/11')).toEqual(['offered', 'exposed', 'higher_role', 'refused']);
    expect(outcomes('/orders/12')).toEqual(['refused', 'offered', 'refused', 'refused']);
    expect(outcomes('/help')).toEqual(['offered', 'offered', 'offered', 'public']);
  });

  test('reports nothing once all are mended', async () => {
    const { report } = await scanOffice(['ada', 'bob', 'ann'], Object.keys(OFFICE_FLAWS));
    expect(flawsIn(report)).toEqual([]);
  });

  test('a retest tells a fix from a flaw that is still there, and from a lapsed session', async () => {
    const { lab, work, report } = await scanOffice(['ann', 'bob']);
    expect(flawsIn(report)).toEqual(planted(639));
    const findings = ofAccess(report);
    const verdicts = async () =>
      Object.fromEntries((await work.retest(findings)).map((one) => [routeOf(one), one.retest?.verdict]));
    for (const route of ['/invoices/{id}', '/api/notes/{uuid}', '/receipts/{id}']) lab.fixed.add(route);

    lab.expired.add('bob');
    expect(Object.values(await verdicts())).not.toContain('fixed');
    lab.expired.clear();
    expect(await verdicts()).toMatchObject({
      '/invoices/{id}': 'fixed',
      '/api/notes/{uuid}': 'fixed',
      '/receipts/{id}': 'fixed',
      '/download': 'still_there',
    });
  });

  test('an identity that is not accepted leaves the scan incomplete', async () => {
    const { report } = await scanOffice(['ann', 'eve']);
    expect(report.scan).toMatchObject({
      status: 'partial_success',
      reason: expect.stringContaining('not tested for eve'),
    });
  });

  test('one identity costs nothing', async () => {
    const { lab, report } = await scanOffice(['ann']);
    expect(report.access).toEqual([]);
    expect(lab.paths().filter((path) => path === '/account')).toHaveLength(1);
  });

  test.skipIf(lacks('chromium'))(
    "finds the reads of a further identity's single-page application",
    async () => {
      process.env.PARAPET_CHROMIUM = programPath('chromium');
      const userOf = (authorization = '') => (authorization.endsWith('second') ? 2 : authorization ? 1 : 0);
      const app = await site({
        '/': `<div id="app"></div><script>
        fetch('/data/cases').then((response) => response.json()).then((cases) => {
          app.innerHTML = cases.map(({ id }) => '<a href="#/cases/' + id + '">Case</a>');
          if (location.hash) fetch('/data' + location.hash.slice(1));
        });</script>`,
        '/data/cases': (_, { headers }) =>
          json([[], [], [{ id: 4711 }]][userOf(headers.authorization)], headers.authorization ? 200 : 401),
        '/data/cases/4711': (_, { headers }) =>
          headers.authorization ? json({ id: 4711, diagnosis: 'A cold' }) : json({}, 401),
      });
      const identities = ['first', 'second'].map((name) => ({
        name,
        headers: [`Authorization: Bearer token-${name}`],
      }));
      const report = await (await engagement()).scan(app.origin, steps, { identities });
      expect(flawsIn(report)).toEqual(['/data/cases/4711 639']);
    },
  );

  test.skipIf(lacks('chromium'))("sends each identity's own CSRF token, whose lapse is no fix", async () => {
    process.env.PARAPET_CHROMIUM = programPath('chromium');
    const tokens: Record<string, string> = { ann: 'csrf-of-ann', bob: 'csrf-of-bob' };
    const userOf = ({ authorization = '' }) => authorization.slice(-3);
    const guarded =
      (content: (user: string) => object): Handler =>
      (_, { headers }) => {
        const token = tokens[userOf(headers)];
        return token && headers['x-csrf-token'] === token ? json(content(userOf(headers))) : json({}, 403);
      };
    const app = await site({
      '/': (_, { headers }) =>
        tokens[userOf(headers)]
          ? `<div></div><script>
        const get = (path) => fetch(path, { headers: { 'x-csrf-token': '${tokens[userOf(headers)]}' } });
        get('/data/cases').then((response) => response.json()).then(([one]) => one && get('/data/cases/' + one.id));
        </script>`
          : { status: 401 },
      '/data/cases': guarded((user) => [{ id: user === 'ann' ? 4711 : 4712 }]),
      '/data/cases/4711': guarded(() => ({ id: 4711, diagnosis: 'A cold' })),
      '/data/cases/4712': guarded((user) =>
        user === 'bob' ? { id: 4712, diagnosis: 'Gout' } : { error: 'No' },
      ),
    });
    const identities = ['ann', 'bob'].map((name) => ({
      name,
      headers: [`Authorization: Bearer token-${name}`],
    }));
    const work = await engagement();
    const report = await work.scan(app.origin, steps, { identities });
    expect(flawsIn(report)).toEqual(['/data/cases/4711 639']);
    tokens.bob = 'csrf-renewed';
    expect(await work.verdicts(ofAccess(report))).toEqual(['cannot_tell']);
  });
});

test.skipIf(lacks('chromium'))(
  'a view that fails in the browser leaves access control partly tested',
  async () => {
    process.env.PARAPET_CHROMIUM = programPath('chromium');
    const app = await site({
      '/': (_, { headers }) =>
        headers.authorization
          ? `<div></div><script>
          if (${headers.authorization.endsWith('bob')}) document.body.innerHTML += '<a href="/' + 'files">Files</a>';
          </script><p>For ${headers.authorization.slice(-3)}</p>`
          : { status: 401 },
      '/files': (_, request) => void request.socket.destroy(),
    });
    const identities = ['ann', 'bob'].map((name) => ({
      name,
      headers: [`Authorization: Bearer token-${name}`],
    }));
    const { coverage } = await (await engagement()).scan(app.origin, steps, { identities });

    expect(coverage.filter(({ reason }) => reason?.includes('stopped early as bob'))).toMatchObject([
      { status: 'partial' },
    ]);
  },
);
