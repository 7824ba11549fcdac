import { brotliCompressSync, deflateRawSync, deflateSync, gzipSync } from 'node:zlib';
import iconv from 'iconv-lite';
import { describe, expect, test } from 'vitest';
import { scan } from '../../../../src/index.js';
import { certificate } from '../../../labs/certificates.js';
import { links, type MockResponse, redirect, site, tcpLab, typed, wordPaths } from '../../../labs/servers.js';
import { gapsIn } from '../../../support/reports.js';

const steps = ['web_crawl'];

describe.concurrent('every place that holds a URL', () => {
  const html = [
    '<a href=/found>',
    '<A HREF=" /fo&#117;nd#part ">x</A>',
    '<base href="/"><map><area href="deeper/../found"></map>',
    '<a ping="/found" href="#">x</a>',
    '<link rel="preload" href="/found">',
    '<img srcset="/small 1x,/found 2x">',
    '<picture><source srcset="/a,b 100w, /found 200w"></picture>',
    '<img data-src="/found">',
    '<video poster="/found"></video>',
    '<object data="/found"></object>',
    '<object><param name="movie" value="/found"></object>',
    '<frameset><frame src="/found"></frameset>',
    '<iframe srcdoc="&lt;img src=&quot;/found&quot;&gt;"></iframe>',
    '<noscript><img src="/found"></noscript>',
    '<noframes><a href="/found">x</a></noframes>',
    '<template><a href="/found">x</a></template>',
    '<blockquote cite="/found"></blockquote>',
    '<body background="/found">',
    '<svg><image xlink:href="/found"/></svg>',
    '<meta http-equiv="Refresh" content="5; URL=\'/found\'">',
    '<meta property="og:image" content="/found">',
    '<form action="/found"></form>',
    '<form method="post"><button formaction="/found" formmethod="get">Go</button></form>',
    '<p style="background: url(/found)">',
    '<style>@import "/found";</style>',
    '<button onclick="location=\'/found\'">Go</button>',
    '<a href="javascript:open(\'/found\')">x</a>',
    '<script>const a = `/found`</script>',
    '<script type="application/json">{"next":"\\/found"}</script>',
    '<script>document.write("<a href=\\"/found\\">")</script>',
    '<!-- <a href="/found">old</a> -->',
    '<!-- the old page is at /found. -->',
    '<!DOCTYPE html SYSTEM "/found">',
    '<meta http-equiv="Content-Security-Policy" content="img-src *; report-uri /found">',
    '<meta name="task" content="name=Walls;action-uri=/found;icon-uri=/icon">',
    '<meta name="credit" content="<img src=/found>">',
    '<svg><rect fill="url(/found#stripes)"/></svg>',
    `<img src="data:image/svg+xml;base64,${btoa('<svg><image href="/found"/></svg>')}">`,
    '<p>The list has moved to ./found.</p>',
    '<!-- see ../found -->',
  ];
  const via = (response: MockResponse) => ({ '/': links('/dir/file'), '/dir/file': response });
  const sitemap =
    (tag: string, path: string) =>
    (_url: URL, { headers }: { headers: { host?: string } }) =>
      typed(
        'application/gzip',
        gzipSync(`<?xml version="1.0"?><${tag}><x><loc> http://${headers.host}${path} </loc></x></${tag}>`),
      );

  test.for<[string, Parameters<typeof site>[0]]>([
    ...html.map((markup): [string, Record<string, MockResponse>] => [markup, { '/': markup }]),
    ['a base that moves relative links', via('<base href="/"><a href="found">x</a>')],
    ['a style sheet', via(typed('text/css', 'a { src: url( "../f\\6f und" ) }'))],
    ['an image set', via(typed('text/css', 'a { background: image-set("/found" 1x) }'))],
    ['a script', via(typed('text/javascript', 'fetch("\\u002ffound")'))],
    ['a comment in a script', via(typed('text/javascript', 'run(); // was ../found'))],
    ['a path after a base', via(typed('text/javascript', `get(\`$\{base}/found\`)`))],
    [
      'a style in an SVG file',
      via(typed('image/svg+xml', '<svg><style>a { fill: url(../found) }</style></svg>')),
    ],
    ['plain text', via(typed('text/plain', 'Now at ../found, as before'))],
    ['a module import', via(typed('text/javascript', 'import x from "../found"'))],
    ['a source map', via(typed('text/javascript', '//# sourceMappingURL=../found'))],
    ['JSON', via(typed('application/hal+json', '{"_links":{"next":{"href":"/found"}}}'))],
    ['a Link header', via({ headers: { link: '</x>; rel=a, </found>; rel=next' } })],
    ['a Refresh header', via({ headers: { refresh: '0;url=/found' } })],
    ['a Content-Location header', via({ headers: { 'content-location': '/found' } })],
    ['a redirect', via(redirect('../found'))],
    ['an error page', via({ status: 404, body: links('/found') })],
    [
      'robots.txt',
      { '/robots.txt': typed('text/plain', '\ufeffUser-agent: *\r\nDISALLOW : /found*.bak$ # old\r\n') },
    ],
    ['sitemap.xml', { '/sitemap.xml': sitemap('urlset', '/found') }],
    [
      'a compressed sitemap behind an index behind robots.txt',
      {
        '/robots.txt': typed('text/plain', 'Sitemap: /index'),
        '/index': sitemap('sitemapindex', '/map'),
        '/map': sitemap('urlset', '/found'),
      },
    ],
    ['gzip', via(typed('text/html', gzipSync(links('/found')), { 'content-encoding': 'gzip' }))],
    ['Brotli', via(typed('text/html', brotliCompressSync(links('/found')), { 'content-encoding': 'br' }))],
    ['deflate', via(typed('text/html', deflateSync(links('/found')), { 'content-encoding': 'deflate' }))],
    [
      'raw deflate',
      via(typed('text/html', deflateRawSync(links('/found')), { 'content-encoding': 'deflate' })),
    ],
    ['UTF-16', via(typed('text/html', Buffer.from(`\ufeff${links('/found')}`, 'utf16le')))],
  ])('%s', async ([, pages], { expect }) => {
    const lab = await site({ '/': 'home', '/found': 'here', ...pages });
    const report = await scan(lab.origin, { steps });
    expect(report.urls).toContainEqual(expect.objectContaining({ url: `${lab.origin}/found`, status: 200 }));
  });
});

test("a path is sent in UTF-8, and a query in the page's encoding", async () => {
  const lab = await site({
    '/': links('/latin', '/japanese'),
    '/latin': typed('text/html; charset=iso-8859-1', iconv.encode(links('/café€?q=é'), 'windows-1252')),
    '/japanese': typed('text/html', iconv.encode(`<meta charset="Shift_JIS">${links('/表')}`, 'shift_jis')),
  });
  await scan(lab.origin, { steps });
  expect(lab.paths()).toEqual(expect.arrayContaining(['/caf%C3%A9%E2%82%AC?q=%E9', '/%E8%A1%A8']));
});

test.for([
  ['ends a large page by closing', 'HTTP/1.0 200 OK\r\nContent-Type: text/html\r\n\r\n'],
  ['ends its lines with LF alone', 'HTTP/1.0 200 OK\nContent-Type: text/html\n\n'],
  ['has a control character in a header', 'HTTP/1.1 200 OK\r\nServer: a\x01b\r\nConnection: close\r\n\r\n'],
])('a server that %s', async ([, head]) => {
  const page = '<br>'.repeat(750_000) + links('/last');
  const lab = await tcpLab((socket) =>
    socket.once('data', (request) => socket.end(head + (request.includes('GET / ') ? page : ''))),
  );
  const report = await scan(`http://${lab.endpoint}`, { steps });
  expect(report.urls.map(({ url }) => url)).toContain(`http://${lab.endpoint}/last`);
  expect(gapsIn(report)).toEqual([]);
});

test('a URL without a scheme finds its own', async () => {
  const labs = [await site({ '/app': 'x' }), await site({ '/app': 'x' }, { tls: await certificate() })];
  const report = await scan(labs.map(({ endpoint }) => `${endpoint}/app`));
  expect(report.urls.map(({ url }) => url)).toEqual(labs.map(({ origin }) => `${origin}/app`));
  expect([report.scan.status, report.tls.length, report.ports]).toEqual(['completed', 1, []]);
});

test('a site that first sets a cookie is entered; a loop of redirects ends', async () => {
  const lab = await site({
    '/': (_url, request) =>
      request.headers.cookie === 'seen=1'
        ? links('/inside', '/loop')
        : redirect('/', { 'set-cookie': 'seen=1' }),
    '/loop': redirect('/loop'),
  });
  await scan(lab.origin, { steps });
  expect(lab.paths()).toContain('/inside');
  expect(lab.paths().filter((path) => path === '/loop')).toHaveLength(2);
});

describe('forms', () => {
  const page = `${links('/about')}
    <form action="/search" id="s"><input name="q"><select name="in"><option value="a"><option value="b" selected></select></form>
    <input form="s" name="late" value="1">
    <form action="/comment?post=1" method="POST" enctype="multipart/form-data"><textarea name="text"></textarea><input type="file" name="photo"></form>
    <form action="/act"><input type="hidden" name="id" value="7"><button>Delete account</button></form>`;

  test('are listed with their parameters, and only harmless GET forms are sent', async () => {
    const lab = await site({ '/': page });
    const report = await scan(lab.origin, { steps });

    expect(
      report.forms.map(({ method, parameters }) => [
        method,
        ...parameters.map((one) => `${one.in}:${one.name}`),
      ]),
    ).toEqual([
      ['GET', 'query:id'],
      ['POST', 'query:post', 'body:text', 'body:photo'],
      ['GET', 'query:q', 'query:in', 'query:late'],
    ]);
    expect(report.urls).toContainEqual(
      expect.objectContaining({ url: `${lab.origin}/comment?post=1`, method: 'POST', status: null }),
    );
    expect(lab.paths().sort()).toEqual([
      '/',
      '/about',
      '/robots.txt',
      '/search?q=test&in=b&late=1',
      '/sitemap.xml',
    ]);
  });

  test('--no-forms sends none', async () => {
    const lab = await site({ '/': page });
    expect((await scan(lab.origin, { steps, forms: false })).forms).toHaveLength(3);
    expect(lab.paths().join()).not.toContain('/search');
  });
});

describe('links that sign out or delete', () => {
  test('are never requested, however they are reached', async () => {
    const lab = await site({
      '/': `${links('/logout', '/users/3/delete', '/?action=removeItem&id=1', '/via', '/fine')}
        <a href="/x1"><span>Sign</span> <b>out</b></a> <a href="/x2"><img alt="Log off"></a> <a href="/x3" data-method="delete">3</a>
        <a href="/x4" onclick="return confirm('Sure?')">4</a> <a href="/x5"><i class="fa fa-trash"></i></a>
        <script>const out = "/x1"</script>`,
      '/via': redirect('/account/signOut.php'),
      '/robots.txt': typed('text/plain', 'Disallow: /x2'),
    });
    const report = await scan(lab.origin, { steps });

    expect(lab.paths().sort()).toEqual(['/', '/fine', '/robots.txt', '/sitemap.xml', '/via']);
    expect(report.withheld).toHaveLength(9);
    expect(report.scan.status).toBe('completed');
  });
});

describe('traps', () => {
  const word = () =>
    Math.random()
      .toString(36)
      .replace(/[^g-z]/g, '')
      .padEnd(4, 'z');
  const token = () => crypto.randomUUID();

  test.for<[string, (url: URL) => string, number]>([
    [
      'a calendar',
      (url) =>
        links(...[1, -1, 12].map((step) => `/trap?month=${Number(url.searchParams.get('month')) + step}`)),
      30,
    ],
    [
      'dated paths',
      () =>
        links(
          ...Array.from(
            { length: 30 },
            () => `/trap/${2000 + Math.floor(Math.random() * 99)}/${Math.ceil(Math.random() * 12)}`,
          ),
        ),
      30,
    ],
    ['a path that repeats', (url) => links(`${url.pathname}/a`, `${url.pathname}/b`), 25],
    [
      'a path that grows at random',
      (url) => links(`${url.pathname}/${word()}`, `${url.pathname}/${word()}`),
      170,
    ],
    ['a fresh token in every link', () => links(`/trap?visit=${token()}`, `/trap?visit=${token()}`), 30],
  ])('%s is deduplicated, and the rest of the site is crawled', async ([, trap, most]) => {
    const lab = await site({
      '/': links('/trap', '/a'),
      '/a': links('/b'),
      '/b': 'end',
      '*': (url) => (url.pathname.startsWith('/trap') ? trap(url) : { status: 404 }),
    });
    const report = await scan(lab.origin, { steps });

    expect(lab.paths().filter((path) => path.startsWith('/trap')).length).toBeLessThanOrEqual(most);
    expect(lab.paths()).toContain('/b');
    expect(report.coverage).toContainEqual(
      expect.objectContaining({ status: 'skipped', reason: expect.stringContaining('Deduplicated') }),
    );
    expect(report.scan.status).toBe('completed');
  });

  test('different pages are not deduplicated', async () => {
    const paths = [...wordPaths(400), ...wordPaths(40).map((path) => `/view?page=${path.slice(1)}`)];
    const lab = await site({ '/': links(...paths), '*': 'page' });
    await scan(lab.origin, { steps });
    expect(lab.paths()).toEqual(expect.arrayContaining(paths));
  });

  test('--depth is a bound of the plan', async () => {
    const lab = await site({ '/': links('/a'), '/a': links('/b'), '/b': links('/c') });
    const report = await scan(lab.origin, { steps, depth: 2 });
    expect([lab.paths().includes('/b'), lab.paths().includes('/c'), report.scan.status]).toEqual([
      true,
      false,
      'completed',
    ]);
  });
});

test.for<[string, Record<string, MockResponse>]>([
  ['a 403', { '*': { status: 403 } }],
  ['a 400', { '*': { status: 400 } }],
  ['403s behind the start page', { '/': links(...wordPaths(30)), '*': { status: 403 } }],
  ['a challenge', { '/': '<title>Just a moment...</title>' }],
  [
    'a sign-in page',
    {
      '/': redirect('/login'),
      '/login': `<form method="post"><input type="password" name="p"></form>${links('/terms')}`,
    },
  ],
])('meeting only %s is not a complete scan', async ([, pages]) => {
  expect((await scan((await site(pages)).origin, { steps })).scan.status).toBe('partial_success');
});

test('a protected page leaves the scan complete; being blocked midway, or signed out, does not', async () => {
  const statusOf = async (pages: Parameters<typeof site>[0], headers: string[] = []) =>
    (await scan((await site(pages)).origin, { steps, headers })).scan.status;
  let homeServed = 0;
  const blocking = { '/': () => (++homeServed === 1 ? links('/a') : { status: 403 }), '/a': { status: 403 } };
  const members = { '/': links('/a'), '/a': redirect('/login?next=/a'), '/login': 'Sign in' };

  expect(await statusOf({ '/': links('/a'), '/a': { status: 403 } })).toBe('completed');
  expect(await statusOf(blocking)).toBe('partial_success');
  expect(await statusOf(members)).toBe('completed');
  expect(await statusOf(members, ['Cookie: session=expired-long-ago'])).toBe('partial_success');
});

test('coverage names only the checks that ran on a page', async () => {
  const { origin } = await site({ '/': links('/gone') });
  const { coverage } = await scan(origin, { steps });
  const ranAt = (path: string) => coverage.find(({ place }) => place === origin + path)!.checks;
  expect(ranAt('/')).toContain('missing-content-security-policy');
  expect(ranAt('/gone')).not.toContain('missing-content-security-policy');
});

test('a page is fetched although another link deletes it, or removes its filters', async () => {
  const body = `${links('/posts/1')}<a href="/posts/1" data-method="delete">Destroy</a><a href="/shop" class="btn drop">Remove filters</a>`;
  const lab = await site({ '/': body });
  await scan(lab.origin, { steps });
  expect(lab.paths()).toEqual(expect.arrayContaining(['/posts/1', '/shop']));
});
