import { describe, expect, test } from 'vitest';
import type { Report } from '../../../../src/index.js';
import { scan } from '../../../../src/index.js';
import { catalogueSite, laidOut, listOf } from '../../../labs/catalogue-site.js';
import { type Handler, links, redirect, type Site, site, typed, wordPaths } from '../../../labs/servers.js';

const CRAWL = { steps: ['web_crawl'], browser: false };
const PROBES = { steps: ['xss_scan', 'vuln_scan', 'web_security_advanced'], browser: false };
const names = (count: number) => wordPaths(count).map((path) => path.slice(1));
const asked = (lab: Site, pattern: RegExp) => lab.paths().filter((path) => pattern.test(path));
const found = ({ findings }: Report, check: string) =>
  findings
    .filter((one) => one.check === check)
    .map(({ location, parameter }) => `${new URL(location).pathname} ${parameter}`)
    .sort();

describe('the crawl', () => {
  test('visits a sample of the records, every kind of page below them, and a page that stands among them', async () => {
    const lab = await catalogueSite(300);
    const report = await scan(lab.origin, CRAWL);

    for (const kind of [/^\/makers\/p\w+$/, /\/products$/, /\/products\/\d+$/, /\/history$/]) {
      expect(asked(lab, kind).length, `${kind}`).toBeGreaterThanOrEqual(2);
      expect(asked(lab, kind).length, `${kind}`).toBeLessThanOrEqual(6);
    }
    expect(lab.paths()).toContain('/makers/map');
    expect(report.scan.status).toBe('completed');
    expect(report.coverage).toContainEqual(
      expect.objectContaining({
        place: `${lab.origin}/makers/…`,
        status: 'skipped',
        reason: expect.stringContaining('sample'),
      }),
    );
  });

  test('tries each filter, and not their combinations', async () => {
    const lab = await catalogueSite(1);
    await scan(lab.origin, CRAWL);
    for (const name of ['colour', 'sort', 'state'])
      expect(asked(lab, new RegExp(`${name}=`))).not.toEqual([]);
    expect(asked(lab, /^\/search/).length).toBeLessThanOrEqual(15);
  });

  test('pages that were passed over leave room under --max-pages', async () => {
    const lab = await catalogueSite(50, { '/a': laidOut(['a'], links('/b')), '/b': laidOut(['b']) });
    await scan(lab.origin, { ...CRAWL, max_pages: 90 });
    expect(asked(lab, /\/products\/\d+$/)).not.toEqual([]);
  });

  test.for(['route', 'r'])(
    'follows all 300 values of ?%s= when each gives a page of its own',
    async (name) => {
      const routes = names(300);
      const page: Handler = ({ searchParams }) => {
        const route = searchParams.get(name);
        const index = routes.indexOf(route ?? '');
        const next = routes.slice(3 * index + 3, 3 * index + 6);
        const tables = next.flatMap((one) =>
          names(8).map((table) => `/index.php?${name}=${one}&table=${table}`),
        );
        return laidOut([route ?? 'home'], listOf('menu', tables));
      };
      const lab = await site({ '/index.php': page });
      await scan(`${lab.origin}/index.php`, CRAWL);
      const visited = new Set(lab.paths().map((path) => new URL(path, lab.origin).searchParams.get(name)));
      expect(routes.filter((route) => !visited.has(route))).toEqual([]);
      expect(lab.requests.length).toBeLessThan(2.2 * routes.length);
    },
  );

  test.for([404, 200])('leaves a wiki that answers any title with %i and links to more', async (status) => {
    const script = names(40)
      .map((name) => `load("/wiki/${name}.js");`)
      .join('');
    const lab = await site({
      '/': '<script src="/app.js"></script>',
      '/app.js': typed('text/javascript', script),
      '*': ({ pathname }) => {
        const more = ['Links', 'History', 'Search'].map((tool) => `/wiki/${tool}${pathname.slice(5)}`);
        return pathname.startsWith('/wiki/')
          ? { status, body: laidOut(['wiki'], links(...more)) }
          : { status: 404 };
      },
    });
    const { coverage } = await scan(lab.origin, CRAWL);
    expect(coverage).toContainEqual(
      expect.objectContaining({ status: 'skipped', reason: expect.stringContaining('not-found pages') }),
    );
    expect(asked(lab, /^\/wiki\/Links/)).not.toEqual([]);
    expect(asked(lab, /^\/wiki/).length).toBeLessThan(60);
  });

  test('does not go through a site again under the name of its index file', async () => {
    const page = (base: string) => laidOut(['home'], links('?tab=walls', `${base}/shop?tab=gates`));
    const lab = await site({ '/': page(''), '/index.php': page('/index.php') });
    await scan(lab.origin, { ...CRAWL, steps: ['web_crawl', 'content_discovery'] });
    expect(asked(lab, /tab=/).sort()).toEqual(['/?tab=walls', '/shop?tab=gates']);
    expect(lab.paths()).toContain('/index.php');
  });

  test('keeps a new session cookie, but not a language that a link switches to', async () => {
    const setting = (cookie: string, next: string) => ({
      headers: { 'set-cookie': cookie },
      body: links(next),
    });
    const lab = await site({
      '/': setting('lang=en', '/one?page=1'),
      '/one': setting('id=first', '/two?lang=de'),
      '/two': setting('lang=de', '/three?page=1'),
      '/three': setting('id=second', '/four'),
    });
    await scan(lab.origin, CRAWL);
    expect(lab.requests.find(({ path }) => path === '/four')?.headers.cookie).toBe('lang=en; id=second');
  });

  test('reads the links of markup within JSON without their entities', async () => {
    const html = '<a href="/walls?kind=dry&amp;page=2">More</a>';
    const lab = await site({ '/': typed('application/json', JSON.stringify({ html })) });
    await scan(lab.origin, CRAWL);
    expect(asked(lab, /walls/)).toEqual(['/walls?kind=dry&page=2']);
  });

  test('takes a sample of the pictures that one script serves', async () => {
    const pictures = names(100).map((name) => `<img src="/load.php?icon=${name}">`);
    const lab = await site({ '/': pictures.join(''), '/load.php': typed('image/png', 'PNG') });
    await scan(lab.origin, CRAWL);
    expect(asked(lab, /icon=/)).toHaveLength(3);
  });

  test('gives up on the files that a script names once five are missing', async () => {
    const script = names(200)
      .map((name) => `import("/src/${name}/${name}.js");`)
      .join('');
    const lab = await site({
      '/': '<script src="/app.js"></script>',
      '/app.js': { headers: { 'content-type': 'text/javascript' }, body: script },
    });
    await scan(lab.origin, CRAWL);
    expect(asked(lab, /^\/src/).length).toBeGreaterThanOrEqual(5);
    expect(asked(lab, /^\/src/).length).toBeLessThan(20);
  });
});

describe('the probes', () => {
  test('ten times the records take no more than 1.3 times the requests', async () => {
    const [small, large] = [await catalogueSite(3), await catalogueSite(30)];
    for (const lab of [small, large]) expect((await scan(lab.origin, PROBES)).scan.status).toBe('completed');
    expect(large.requests.length).toBeLessThanOrEqual(1.3 * small.requests.length);
  });

  test('files of code are each tested, however alike their names and their pages', async () => {
    const cases = Array.from({ length: 14 }, (_, index) => `/cases/Case${10 + index}-Tag2Html.jsp`);
    const lab = await site({
      '/': links(...cases.map((path) => `${path}?input=text`)),
      '*': (url) =>
        cases.includes(url.pathname) ? laidOut(['case'], url.searchParams.get('input')!) : { status: 404 },
    });
    const report = await scan(lab.origin, { steps: ['xss_scan'], browser: false });
    expect(found(report, 'reflected-xss')).toEqual(cases.map((path) => `${path} input`));
  });

  test('a form that stands on every page is tested on two', async () => {
    const form =
      '<form role="search"><input type="search" name="q"><input name="from"><input name="until"></form>';
    const pages = wordPaths(12);
    const lab = await catalogueSite(
      1,
      Object.fromEntries(pages.map((path) => [path, laidOut([path.slice(1)], form)])),
    );
    await scan(lab.origin, PROBES);
    const probed = new Set(
      asked(lab, /SLEEP.*until|from=[^&]*SLEEP/).map((path) => path.replace(/\?.*/, '')),
    );
    expect(probed.size).toBe(2);
  });

  test('a page that has gone since the crawl read it is not called tested', async () => {
    let reads = 0;
    const kinds = wordPaths(6).map((path) => [
      path,
      laidOut([path.slice(1)], links(path === '/pl' ? '/late' : '/')),
    ]);
    const lab = await site({
      '/': links(...wordPaths(6)),
      ...Object.fromEntries(kinds),
      '/late': links('/item?id=1'),
      '/item': () => (reads++ === 0 ? laidOut(['item']) : { status: 404, body: laidOut(['missing']) }),
    });
    const { coverage } = await scan(lab.origin, { steps: ['xss_scan'], browser: false });
    expect(coverage.filter(({ place }) => place.endsWith('(id)')).map(({ status }) => status)).toEqual([
      'partial',
    ]);
  });

  test.for([
    ['a random page', 'completed'],
    ['one other page', 'partial_success'],
  ])('a link that leads to %s after its probes leaves the scan %s', async ([leads, status]) => {
    const titles = names(500);
    const page = (title: string) =>
      laidOut(['wiki'], `<p>${'brick '.repeat(20 * (titles.indexOf(title) + 1))}</p>`);
    let [isProbed, turn] = [false, 0];
    const lab = await site({
      '/': links('/random?kind=wall'),
      '/random': ({ search }) => {
        isProbed ||= search.includes('%27');
        const isRandom = leads === 'a random page';
        return redirect(`/wiki/${titles[isRandom ? turn++ % titles.length : Number(isProbed)]}`);
      },
      '*': ({ pathname }) => (pathname.startsWith('/wiki/') ? page(pathname.slice(6)) : { status: 404 }),
    });
    const report = await scan(lab.origin, { steps: ['vuln_scan'], browser: false });
    expect(report.scan.status).toBe(status);
  });

  test.for([
    ['grows like a log', 'completed'],
    ['keeps another tab', 'completed'],
    ['gives way to a notice in the layout', 'partial_success'],
  ])('a page that %s during its probes leaves the scan %s', async ([change, status]) => {
    let isProbed = false;
    const lab = await site({
      '/': laidOut(['home'], links('/list?of=walls')),
      '/list': ({ search, searchParams }) => {
        isProbed ||= search.includes('%27');
        if (isProbed && change === 'gives way to a notice in the layout') return laidOut(['notice']);
        if (searchParams.get('of') !== 'walls') return laidOut(['none']);
        if (!isProbed) return laidOut(['list']);
        return laidOut(change === 'grows like a log' ? ['list', 'errors', 'warnings'] : ['tab']);
      },
    });
    const report = await scan(lab.origin, { steps: ['vuln_scan'], browser: false });
    expect(report.scan.status).toBe(status);
  });

  test('a small page that lists all it was sent leaves the scan complete', async () => {
    const notes: string[] = [];
    const lab = await site({
      '/': links('/notes?text=a'),
      '/notes': ({ searchParams }) => {
        if (searchParams.get('text') !== 'a') notes.push('<li><b>A note</b> <i>today</i>');
        return `<h1>Notes of this session</h1><p>They are kept until you leave</p>${notes.join('')}`;
      },
    });
    expect((await scan(lab.origin, { steps: ['vuln_scan'], browser: false })).scan.status).toBe('completed');
  });

  test('each kind of redirect is tested for the Host header', async () => {
    const lab = await site({
      '/': links(...wordPaths(6)),
      ...Object.fromEntries(wordPaths(6).map((path) => [path, laidOut([path.slice(1)], links('/more'))])),
      '/more': links('/old', '/last'),
      '/old': redirect('/pg'),
      '/last': links('/about'),
      '/about': (_, { headers }) => redirect(`http://${headers.host}/about/`),
    });
    const report = await scan(lab.origin, { steps: ['web_security_advanced'], browser: false });
    expect(found(report, 'host-header-injection')).toEqual(['/about host']);
  });

  /** Eight parameters that change nothing on the page. `pg` may reach a shell, and `pi` the markup. */
  async function report(isFlawed: boolean) {
    const query = names(8)
      .map((name) => `${name}=x`)
      .join('&');
    const page: Handler = ({ searchParams }, _, response) => {
      const seconds = isFlawed ? Number(/;sleep ([\d.]+)/.exec(searchParams.get('pg') ?? '')?.[1] ?? 0) : 0;
      const echo = isFlawed ? `<a href="/report" title="${searchParams.get('pi')}"></a>` : '';
      setTimeout(
        () => response.writeHead(200, { 'content-type': 'text/html' }).end(laidOut(['report'], echo)),
        1000 * seconds,
      );
      return undefined;
    };
    const lab = await site({ '/': links(`/report?${query}`), '/report': page });
    return { lab, report: await scan(lab.origin, PROBES) };
  }

  test('parameters that change nothing are probed together, and each counts as tested', async () => {
    const {
      lab,
      report: { coverage },
    } = await report(false);
    expect(asked(lab, /^\/report/).length).toBeLessThan(30);
    const tested = coverage.filter(
      ({ checks, status }) => checks.includes('path-traversal') && status === 'completed',
    );
    expect(tested.filter(({ place }) => !place.includes('header'))).toHaveLength(8);
  });

  test('a flaw in one of them, even a blind one, is found in that one', async () => {
    const { report: flawed } = await report(true);
    expect([found(flawed, 'command-injection'), found(flawed, 'reflected-xss')]).toEqual([
      ['/report pg'],
      ['/report pi'],
    ]);
  });
});
