import { randomInt } from 'node:crypto';
import { expect, test } from 'vitest';
import { scan } from '../../../../src/index.js';
import { laidOut } from '../../../labs/catalogue-site.js';
import { CASES, flawedApp, score } from '../../../labs/flawed-app/index.js';
import { type Handler, links, redirect, site, wordPaths } from '../../../labs/servers.js';

const PROBES = { steps: ['xss_scan', 'vuln_scan', 'web_security_advanced'], browser: false };
const WORDS = wordPaths(500).map((path) => path.slice(1));

/** Enough kinds of large page for the shortcuts to apply, and then a page with these links. */
function largeSite(paths: string[], pages: Record<string, string | Handler>) {
  const kinds = wordPaths(6);
  return site({
    '/': links(...kinds),
    ...Object.fromEntries(kinds.map((path) => [path, laidOut([path.slice(1)], links('/more'))])),
    '/more': links(...paths),
    ...pages,
  });
}

test('the flaws of the web lab are found in a large layout that changes with every response', async () => {
  const app = await flawedApp(
    CASES.filter(({ via = 'query', needsAHint }) => !needsAHint && (via === 'query' || via === 'path')),
  );
  app.reword = (body, { path }) =>
    /^(?:[[{]|<\?xml|\/\*)/.test(body)
      ? body
      : `${laidOut([path.slice(1)])}<input type="hidden" value="${WORDS[randomInt(500)]}">${body}`;
  const { findings } = await scan(app.origin, PROBES);
  const { missed, onTwins } = score(app, findings);
  expect({ missed, onTwins }).toEqual({ missed: [], onTwins: [] });
}, 240_000);

test('a check that a rejecting input does not get is shown as not tested', async () => {
  const lab = await largeSite(['/list?kind=stone'], {
    '/list': ({ searchParams }) =>
      searchParams.get('kind') === 'stone' ? laidOut(['list']) : { status: 404 },
  });
  const { coverage, scan: ended } = await scan(lab.origin, PROBES);
  const statusOf = (check: string) =>
    coverage
      .filter(({ place, checks }) => place.endsWith('(kind)') && checks.includes(check))
      .map(({ status }) => status);
  expect(statusOf('template-injection')).toEqual(['skipped']);
  expect(statusOf('sql-injection')).toContain('completed');
  expect(ended.status).toBe('completed');
});

test.for([false, true])(
  'the page that rejected values lead to is read again only if it speaks of them: %s',
  async (speaks) => {
    let flash = '';
    const lab = await largeSite(['/table?name=stone'], {
      '/table': ({ searchParams }) => {
        const name = searchParams.get('name') ?? '';
        const isBroken = name.split("'").length % 2 === 0 || name.includes('=,=');
        flash = speaks && isBroken ? '<p class="alert">You have an error in your SQL syntax</p>' : '';
        return name === 'stone' ? laidOut(['table']) : redirect('/home');
      },
      '/home': () => laidOut(['home'], flash),
    });
    const { findings } = await scan(lab.origin, { steps: ['vuln_scan'], browser: false });
    expect(findings.some(({ check }) => check === 'sql-injection')).toBe(speaks);
    const paths = lab.paths();
    const isFollowed = paths.flatMap((path, at) =>
      path.includes('%20AND%20') ? [paths[at + 1] === '/home'] : [],
    );
    if (!speaks) expect(new Set(isFollowed)).toEqual(new Set([false]));
  },
);

test('a script and a page with inline scripts are fetched once, and maps are not guessed without end', async () => {
  const scripts = wordPaths(20).map((path) => `/js${path}.js`);
  const script = { headers: { 'content-type': 'text/javascript' }, body: 'let ready = true;' };
  const lab = await largeSite(['/app'], {
    '/app': `${scripts.map((path) => `<script src="${path}"></script>`).join('')}<script>start()</script>`,
    ...Object.fromEntries(scripts.map((path) => [path, () => script])),
  });
  await scan(lab.origin, { steps: ['js_scan'], browser: false });
  expect(lab.paths().filter((path) => path === '/app' || path.endsWith('.js'))).toHaveLength(21);
  expect(lab.paths().filter((path) => path.endsWith('.map')).length).toBeLessThan(10);
});
