import { randomUUID } from 'node:crypto';
import { text as bodyOf } from 'node:stream/consumers';
import { describe, expect, test } from 'vitest';
import { scan } from '../../../../src/index.js';
import { CASES, flawedApp, score } from '../../../labs/flawed-app/index.js';
import { office, officeIdentities } from '../../../labs/office.js';
import { type Handler, links, site, wordPaths } from '../../../labs/servers.js';
import { checksIn, findingsOf, gapsIn } from '../../../support/reports.js';
import { scratchFolder } from '../../../support/resources.js';

const echo: Handler = (url) => `<p>${url.searchParams.get('q')}</p>`;

describe('--skip-check', () => {
  test('sends no probe, is listed, closes nothing and leaves the scan complete', async () => {
    const lab = await site({ '/': links('/find?q=a'), '/find': echo });
    const options = { steps: ['xss_scan', 'vuln_scan', 'web_crawl'], browser: false, home: scratchFolder() };
    const before = await scan(lab.origin, options);
    expect(checksIn(before)).toEqual(expect.arrayContaining(['reflected-xss', 'missing-referrer-policy']));
    expect(lab.paths().join()).toMatch(/SLEEP/);

    lab.requests.length = 0;
    const skipped = ['missing-referrer-policy', 'reflected-xss', 'sql-injection', 'stored-xss'];
    const report = await scan(lab.origin, { ...options, skip_checks: skipped });
    expect(report.scan.status).toBe('completed');
    expect(checksIn(report)).toContain('missing-x-frame-options');
    expect(lab.paths().join()).not.toMatch(/SLEEP|%3C[a-z]/);
    expect(lab.paths().join()).toMatch(/passwd/);
    const named = report.coverage.filter(({ checks }) => checks.some((id) => skipped.includes(id)));
    expect(named.map(({ checks, status }) => `${checks} ${status}`).sort()).toEqual(
      skipped.map((id) => `${id} skipped`),
    );
    const kept = {
      status: 'open',
      change: 'not_retested',
      change_reason: expect.stringMatching(/--skip-check/),
    };
    expect(report.findings.filter(({ check }) => skipped.includes(check))).toMatchObject([kept, kept]);
  });

  test('an unknown id is refused, with those like it', async () => {
    await expect(scan('http://127.0.0.1:1', { skip_checks: ['sql_injektion'] })).rejects.toThrow(
      /no check "sql_injektion".*Did you mean sql-injection/,
    );
  });
});

test.for([1, 3])(
  '--concurrency %i holds until each body has ended, in a browser too',
  async (concurrency) => {
    let [open, most] = [0, 0];
    const lab = await site({
      '*'(url, _request, response) {
        most = Math.max(most, ++open);
        const isScript = url.pathname.endsWith('.js');
        response.writeHead(200, { 'content-type': isScript ? 'text/javascript' : 'text/html' }).write(' ');
        const scripts = wordPaths(5).map((path) => `<script src="${path}.js"></script>`);
        setTimeout(() => {
          open--;
          response.end(url.pathname === '/' ? scripts.join('') + links(...wordPaths(5)) : '');
        }, 30);
        return undefined;
      },
    });
    const report = await scan(lab.origin, { steps: ['web_crawl'], concurrency, depth: 1 });
    expect(gapsIn(report)).toEqual([]);
    expect(most).toBe(concurrency);
  },
);

test('timing checks work one request at a time', async () => {
  const answer = async ({ value, isSafe }: { value: string; isSafe: boolean }) => {
    const seconds = isSafe ? 0 : Number(/;sleep ([\d.]+)/.exec(value)?.[1] ?? 0);
    await new Promise((done) => setTimeout(done, 1000 * seconds));
    return 'Queued.';
  };
  const app = await flawedApp([{ check: 'command-injection', name: 'blind', answer }]);
  const { findings } = await scan(app.origin, { steps: ['vuln_scan'], browser: false, concurrency: 1 });
  expect(score(app, findings)).toMatchObject({ missed: [], onTwins: [] });
}, 90_000);

test.concurrent('an endless crawl leaves time for the writes and the search for stored values', async () => {
  const app = await flawedApp(CASES.filter(({ shows }) => shows).slice(0, 1));
  const slow = await site({ '*': (url) => url.pathname }, { host: '127.0.0.2' });
  slow.delayMs = 300;
  const pages = Array.from({ length: 900 }, (_, index) => `${slow.origin}/${index}`);
  const stopper = new AbortController();
  const report = await scan([app.origin, ...pages], {
    steps: ['xss_scan'],
    browser: false,
    allow_writes: true,
    max_time: 20,
    signal: stopper.signal,
    onEvent: (event) => event.type === 'finding' && stopper.abort(),
  });
  expect(score(app, report.findings).missed).toEqual([]);
  expect(slow.requests.length).toBeLessThan(pages.length);
}, 60_000);

test.concurrent('a unit of the crawl that never ends leaves time for access control and retests', async () => {
  let [start, hangs] = [links('/find?q=a'), 0];
  const [app, lab] = [
    await site({ '/': () => start, '/find': echo, '/hang': () => (hangs++ === 0 ? undefined : 'Done') }),
    await office(),
  ];
  const options = { steps: ['xss_scan', 'api_security'], browser: false, home: scratchFolder() };
  await scan(app.origin, options);

  start = links('/hang');
  const [stopper, awaited] = [new AbortController(), new Set(['reflected-xss', 'other-users-record'])];
  await scan([app.origin, lab.origin], {
    ...options,
    identities: officeIdentities('ann', 'bob'),
    timeout: 120,
    max_time: 20,
    signal: stopper.signal,
    onEvent(event) {
      if (event.type === 'finding') awaited.delete(event.finding.check);
      if (awaited.size === 0) stopper.abort();
    },
  });
  expect([...awaited]).toEqual([]);
}, 60_000);

describe('CSRF tokens', () => {
  async function scanForms(isOneToken: boolean) {
    const paths = wordPaths(3);
    const tokens = new Set<string>();
    const seen = { refused: 0, open: 0, most: 0 };
    const lab = await site({
      '*'(url, request, response) {
        if (request.method !== 'POST') {
          const token = randomUUID();
          if (isOneToken) tokens.clear();
          tokens.add(token);
          if (url.pathname === '/') return links(...paths);
          if (!paths.includes(url.pathname)) return { status: 404 };
          return `<form method="post"><input type="hidden" name="csrf" value="${token}">
            <input name="${url.pathname.slice(1)}" value="a"></form>`;
        }
        if (!paths.includes(url.pathname)) return { status: 404 };
        void bodyOf(request).then((body) => {
          const fields = new URLSearchParams(body);
          const isValid = tokens.delete(fields.get('csrf') ?? '');
          seen.refused += Number(!isValid);
          seen.most = Math.max(seen.most, ++seen.open);
          const page = isValid ? `<p>Thanks, ${fields.get(url.pathname.slice(1))}</p>` : '<h1>Expired</h1>';
          setTimeout(() => {
            seen.open--;
            response.writeHead(200, { 'content-type': 'text/html' }).end(page);
          }, 20);
        });
        return undefined;
      },
    });
    const steps = ['xss_scan', 'vuln_scan'];
    const report = await scan(lab.origin, { steps, browser: false, allow_writes: true });
    expect(findingsOf(report, 'reflected-xss')).toHaveLength(paths.length);
    return seen;
  }

  test('forms are probed side by side where tokens last', async () => {
    const { refused, most } = await scanForms(false);
    expect(refused).toBe(0);
    expect(most).toBeGreaterThan(1);
  });

  test('where any page load voids the token, only the control that shows it is refused', async () => {
    expect(await scanForms(true)).toMatchObject({ refused: 1, most: 1 });
  });
});
