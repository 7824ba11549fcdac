import { randomInt } from 'node:crypto';
import { escapeUTF8 } from 'entities';
import pg from 'pg';
import { expect, test } from 'vitest';
import { scan } from '../../../../src/index.js';
import { laidOut } from '../../../labs/catalogue-site.js';
import { postgres } from '../../../labs/daemons.js';
import { CASES, flawedApp, score } from '../../../labs/flawed-app/index.js';
import { MARIADB_PROGRAMS, mariadb } from '../../../labs/mariadb.js';
import { HARDENED, type Handler, links, redirect, site, wordPaths } from '../../../labs/servers.js';
import { lacks } from '../../../support/programs.js';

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

test('a check that only a hint would start is shown as not tested without one', async () => {
  const lab = await largeSite(['/list?colour=grey&user=ann'], { '/list': laidOut(['list']) });
  const { coverage } = await scan(lab.origin, { steps: ['vuln_scan'], browser: false });
  const statusOf = (check: string, name: string) =>
    coverage
      .filter(({ place, checks }) => place.endsWith(`(${name})`) && checks.includes(check))
      .map(({ status }) => status);

  for (const check of ['ldap-injection', 'ssrf', 'command-argument-injection'])
    expect(statusOf(check, 'colour'), check).toEqual(['skipped']);
  expect(statusOf('nosql-injection', 'colour')).toContain('skipped');
  expect(statusOf('ldap-injection', 'user')).toEqual(['completed']);
});

test('a parameter that every route treats alike is probed on a few, and on any route that differs', async () => {
  const routes = wordPaths(40).slice(10, 22);
  const [erring, echoing, blind] = routes.slice(-3);
  const page: Handler = ({ pathname, searchParams }) => {
    const [tenant, view, id] = ['tenant', 'view', 'id'].map((name) => searchParams.get(name) ?? '');
    if (tenant !== 'acme') return laidOut(['no-tenant']);
    const [, a, b, sum] = (pathname === blind && /^7\*\(CASE WHEN (\d+)\+(\d+)=(\d+) THEN/.exec(id!)) || [];
    if (id !== '7' && Number(a) + Number(b) !== Number(sum)) return laidOut(['no-record']);
    const isBroken = pathname === erring && (view!.split("'").length % 2 === 0 || view!.includes('=,='));
    const error = isBroken ? '<p>You have an error in your SQL syntax</p>' : '';
    return laidOut([pathname.slice(1)], `<p>Found</p>${error}${pathname === echoing ? view : ''}`);
  };
  const lab = await largeSite(
    // A further name each, as a query with the same names everywhere is taken for one form.
    routes.map((path) => `${path}?tenant=acme&view=wide&id=7&${path.slice(1)}=1`),
    Object.fromEntries(routes.map((path) => [path, page])),
  );
  const { findings, coverage, scan: ended } = await scan(lab.origin, PROBES);

  const flaws = findings.flatMap(({ check, location, parameter }) =>
    /sql|xss/.test(check) ? `${check} ${new URL(location).pathname} ${parameter}` : [],
  );
  expect(flaws.sort()).toEqual(
    [`reflected-xss ${echoing} view`, `sql-injection ${erring} view`, `sql-injection ${blind} id`].sort(),
  );
  const paused = lab.paths().filter((path) => /tenant=[^&]*SLEEP/.test(path));
  expect(new Set(paused.map((path) => path.split('?')[0])).size).toBe(4);
  const left = coverage.filter(
    ({ place, reason }) => place.endsWith('(tenant)') && reason?.includes('4 other'),
  );
  expect(new Set(left.map(({ place }) => place)).size).toBe(routes.length - 4);
  expect(ended.status).toBe('completed');
});

test.for([
  ['nowhere', (value: string) => value, undefined],
  ['in the script', (value: string) => value.replaceAll('\\\\', '\\'), 'script'],
] as const)(
  'one probe clears all the contexts that hold a value, which gets out %s',
  async ([, spoil, context]) => {
    const lab = await largeSite(['/find?word=stone'], {
      '/find': ({ searchParams }) => {
        const word = searchParams.get('word') ?? '';
        const [text, inScript] = [escapeUTF8(word), spoil(JSON.stringify(word)).replaceAll('<', '\\x3c')];
        const copies = `<textarea>${text}</textarea><input value="${text}"><p>${text}</p><script>show(${inScript})</script>`;
        return laidOut(['find'], copies);
      },
    });
    const { findings } = await scan(lab.origin, { steps: ['xss_scan'], browser: false });

    const summaries = findings.flatMap(({ check, evidence }) =>
      check === 'reflected-xss' ? evidence.summary : [],
    );
    expect(summaries).toEqual(context ? [expect.stringContaining(`${context} context`)] : []);
    const probes = lab.paths().filter((path) => path.includes('word=') && path.includes('%3C'));
    if (!context) expect(probes).toHaveLength(1);
  },
);

const DATABASES = {
  MariaDB: async () => (await mariadb()).query,
  async PostgreSQL() {
    const connectionString = (await postgres()).url();
    return async (sql: string) => {
      const client = new pg.Client({ connectionString });
      await client.connect();
      return client.query(sql).finally(() => client.end());
    };
  },
};

test.skipIf(lacks('postgres', ...MARIADB_PROGRAMS)).for(Object.entries(DATABASES))(
  'the one pause for both dialects delays %s',
  { timeout: 90_000 },
  async ([, start]) => {
    const query = await start();
    const lab = await largeSite(['/count?colour=grey'], {
      '/count': ({ searchParams }, _, response) => {
        query(`SELECT c FROM (SELECT 'grey' AS c) colours WHERE c = '${searchParams.get('colour')}'`)
          .catch(() => undefined)
          .then(() => response.writeHead(200, HARDENED).end(laidOut(['count'])));
        return undefined;
      },
    });
    const { findings } = await scan(lab.origin, { steps: ['vuln_scan'], browser: false });

    expect(findings.filter(({ check }) => check === 'sql-injection')).toHaveLength(1);
    expect(lab.paths().filter((path) => /SLEEP/.test(path) && !/SLEEP.*PG_SLEEP/.test(path))).toEqual([]);
  },
);

test('many redirects of one kind do not keep another kind from being tested', async () => {
  const moved = wordPaths(40).slice(20);
  const lab = await largeSite([...moved, '/later'], {
    ...Object.fromEntries(moved.map((path) => [path, () => redirect(`/more?from=${path.slice(1)}`)])),
    '/later': links('/canonical'),
    '/canonical': (_, { headers }) => ({ status: 301, headers: { location: `http://${headers.host}/more` } }),
  });
  const { findings } = await scan(lab.origin, { steps: ['web_security_advanced'], browser: false });
  expect(findings.map(({ check }) => check)).toContain('host-header-injection');
});
