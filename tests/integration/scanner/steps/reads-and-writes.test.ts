import { buffer } from 'node:stream/consumers';
import { describe, expect, test } from 'vitest';
import { allowWithheld } from '../../../../src/core/results/scans/reopen.js';
import { type ScanOptions, scan } from '../../../../src/index.js';
import { escaped } from '../../../labs/flawed-app/case.js';
import { links, type MockResponse, redirect, site } from '../../../labs/servers.js';
import { engagement } from '../../../support/engagement.js';
import { lacks, programPath } from '../../../support/programs.js';
import { findingsOf } from '../../../support/reports.js';

const steps = ['xss_scan', 'vuln_scan', 'web_security_advanced'];
const AS_USER = { headers: ['Cookie: sid=the-session-of-a-user'] };

interface Received {
  method: string;
  url: URL;
  body: string;
  fields: URLSearchParams;
  cookie: string;
}

/** A site that keeps each request whole. */
async function recording(answer: (request: Received) => MockResponse | undefined) {
  const received: Received[] = [];
  const lab = await site({
    '*': (url, request, response) =>
      void buffer(request).then((bytes) => {
        const body = bytes.toString('latin1');
        const fields = body ? new URLSearchParams(body) : url.searchParams;
        const one = { method: request.method!, url, body, fields, cookie: request.headers.cookie ?? '' };
        received.push(one);
        const mocked = answer(one) ?? { status: 404 };
        const {
          status = 200,
          headers = {},
          body: text,
        } = typeof mocked === 'string' ? { body: mocked } : mocked;
        response.writeHead(status, { 'content-type': 'text/html; charset=utf-8', ...headers }).end(text);
      }),
  });
  const at = (path: string) => received.filter(({ url }) => url.pathname === path);
  const postsTo = (path: string) => at(path).filter(({ method }) => method === 'POST');
  return { origin: lab.origin, received, at, postsTo };
}

describe.concurrent('actions with no telling words', () => {
  const FOR_ALL = `
    <form method="post" action="/x/1"><input name="betrag" value="5"><button>Los</button></form>
    <form method="post" action="/x/2"><input name="q"><textarea name="t"></textarea><button>送信</button></form>
    <form action="/x/3"><button><svg></svg></button></form>
    <form method="post" action="/x/4"><input name="n"><input type="password" name="p"><button>Weiter</button></form>
    <a href="/x/5" data-method="post">Hopp</a> <a href="/x/6" data-turbo-confirm="¿Seguro?">Vale</a>
    <a href="/x/9"><i class="i-17"></i></a> <a href="/x/10">✖</a> <a href="/x/11"><img src="/i/a.png"></a>
    <a href="/x/auftrag/12/stornieren">Stornieren</a> <a href="/x/a?k=8f14e45fceea167a5a36">続ける</a>
    <a href="/x/b?do=zz">Tak</a> <script>var again = "/x/9", more = "/x/5"</script>`;
  const FOR_USER = `
    <a href="/akte/21">Müller</a> <a href="/x/21">Erledigt</a>
    <a href="/x/ann/sperren">Sperren</a> <a href="/x/bob/sperren">Sperren</a>
    <a class="btn" href="/x/y?n=22">Enviar</a> <a href="/x/z?w=ja"><input type="radio"> Leerraum</a>`;
  const READS = `
    <form action="/suche"><input name="wort"><button>Los</button></form>
    <form method="post" action="/kensaku" role="search"><input name="kotoba"><button>行く</button></form>
    <a href="/artikel?nr=7">Der siebte Artikel</a> <a href="/artikel?nr=7"><i class="i-3"></i></a>
    <a href="/ware/31/blaues-hemd">Hemd</a> <a href="/ware/32/roter-hut">Hut</a> <a href="/ware/33/schal">Schal</a>`;

  test.for<[string, string, Partial<ScanOptions>, number]>([
    ['an anonymous user', FOR_ALL, {}, 13],
    ['a user', FOR_ALL + FOR_USER, AS_USER, 18],
  ])(
    'are not sent for %s, and searches and GET inputs are tested',
    async ([, actions, options, count], { expect }) => {
      const lab = await recording(({ url, fields }) => {
        if (url.pathname === '/') return actions + READS;
        return /^\/(?:suche|kensaku|artikel|ware|akte|x)\b/.test(url.pathname)
          ? `<p>${[...fields.values()]}`
          : undefined;
      });
      const report = await scan(lab.origin, { steps, browser: false, ...options });

      expect(lab.received.filter(({ url }) => url.pathname.startsWith('/x/'))).toEqual([]);
      expect(report.withheld).toHaveLength(count);
      expect(
        findingsOf(report, 'reflected-xss')
          .map(({ parameter }) => parameter)
          .sort(),
      ).toEqual(['kotoba', 'nr', 'wort']);
      expect(lab.at('/ware/32/roter-hut')).not.toEqual([]);
      expect([report.cleanup, report.scan.status]).toEqual([[], 'completed']);
    },
  );
});

test('a link that one page leaves in doubt is followed once a tab bar shows it to be a page', async () => {
  const lab = await recording(({ url }) => {
    if (url.pathname === '/') return '<a href="/org/7/kunden">Kunden</a> <a href="/org/7">Firma</a>';
    return '<nav><a href="/org/7">Firma</a> <a href="/org/7/kunden">Kunden</a></nav> <a href="/org/7/zz">Zz</a>';
  });
  const { withheld } = await scan(lab.origin, { steps: ['web_crawl'] });
  expect([lab.at('/org/7/kunden').length, withheld.map(({ url }) => url)]).toEqual([
    1,
    [`${lab.origin}/org/7/zz`],
  ]);
});

test('a sign-in form is probed with made-up names, and outside the session', async () => {
  const lab = await recording(
    () => `<form method="post" action="/login"><input name="user" value="admin"><input type="password" name="pw"></form>
      <form method="post" action="/pin/login"><input type="password" name="pin"></form>`,
  );
  const report = await scan(lab.origin, { steps, ...AS_USER });
  const tries = lab.postsTo('/login');
  expect(tries.length).toBeGreaterThan(10);
  expect(tries.filter(({ body, cookie }) => body.includes('admin') || cookie !== '')).toEqual([]);
  expect([lab.postsTo('/pin/login'), report.cleanup]).toEqual([[], []]);
});

test("a cookie that a probe's response sets stays out of the session, but follows its redirect", async () => {
  const lab = await recording(({ url, fields, cookie }) => {
    if (url.pathname === '/')
      return { headers: { 'set-cookie': 'level=low' }, body: links('/level?v=low', '/other?a=1') };
    if (url.pathname !== '/level') return url.pathname === '/shown' ? decodeURIComponent(cookie) : 'Other';
    const level = `level=${encodeURIComponent(fields.get('v') ?? '')}`;
    return { status: 302, headers: { 'set-cookie': level, location: '/shown' } };
  });
  await scan(lab.origin, { steps });
  expect(
    new Set(
      lab
        .at('/other')
        // The cookie is an insertion point too, whose screening adds a marker to it.
        .map(({ cookie }) => cookie.replace(/(?<=low)parapet.*/, ''))
        .filter(Boolean),
    ),
  ).toEqual(new Set(['level=low']));
  expect(lab.at('/shown').some(({ cookie }) => cookie.includes('parapet'))).toBe(true);
});

describe('an allowed write', () => {
  const LONG = `${'a &amp; b &lt;i&gt;\n'.repeat(12_000)}end`;
  const PROFILE = `<form method="post" action="/profile">
    <input name="nick" value="Ann"><input name="empty"><input name="off" value="x" disabled>
    <fieldset disabled><input name="inert" value="x"></fieldset><template><input name="unused"></template>
    <textarea name="bio">\n${LONG}</textarea>
    <input type="checkbox" name="public"><input type="checkbox" name="tags[]" value="a" checked>
    <input type="checkbox" name="tags[]" value="b"><input type="checkbox" name="tags[]" value="c" checked>
    <input type="radio" name="size" value="s"><input type="radio" name="size" value="l" checked>
    <select name="land"><option value="">-<option selected>  New   Zealand </option><option>Peru</select>
    <select name="many" multiple><option selected>x<option>y<option selected value="">z</select>
    <button name="go" value="drop">Delete account</button><button name="go" value="keep">Keep</button></form>`;
  const AS_A_BROWSER = [
    ['nick', 'Ann'],
    ['empty', ''],
    ['bio', `${'a & b <i>\r\n'.repeat(12_000)}end`],
    ['tags[]', 'a'],
    ['tags[]', 'c'],
    ['size', 'l'],
    ['land', 'New Zealand'],
    ['many', 'x'],
    ['many', ''],
    ['go', 'keep'],
  ];

  test('differs from what a browser sends in one field, ends on the original, and is logged', async () => {
    const lab = await recording(({ url }) => (url.pathname === '/' ? PROFILE : 'Done'));
    const report = await scan(lab.origin, { steps: ['xss_scan'], submit: ['/profile'] });
    const posts = lab.postsTo('/profile').map(({ fields }) => [...fields]);

    expect(posts.length).toBeGreaterThan(20);
    for (const pairs of posts) {
      expect(pairs.map(([name]) => name)).toEqual(AS_A_BROWSER.map(([name]) => name));
      expect(pairs.filter(([, value], at) => value !== AS_A_BROWSER[at]![1]).length).toBeLessThanOrEqual(1);
    }
    expect(posts.at(-1)).toEqual(AS_A_BROWSER);
    expect(report.withheld).toMatchObject([{ code: 'deletion', allow_with: null }]);
    expect(report.cleanup).toHaveLength(posts.length);
    expect(report.cleanup.at(-1)).toMatchObject({ status: 200, restores: true, at: expect.any(String) });
    const logged = report.cleanup.flatMap(({ values }) =>
      values.map(({ name, value }) => `${name}=${value}`),
    );
    expect(logged).toEqual(expect.arrayContaining(posts.map(([nick]) => nick!.join('='))));
  });

  test.for([
    ['', 'ort=K%F6ln+%26%239731%3B'],
    ['accept-charset="utf-8"', 'ort=K%C3%B6ln+%E2%98%83'],
    ['enctype="multipart/form-data"', '\r\n\r\nK\xf6ln &#9731;\r\n'],
  ])("is in the page's encoding: %s", async ([attribute, sent]) => {
    const page = `<form method="post" action="/a" ${attribute}><input name="ort" value="K\xf6ln &#9731;"></form>`;
    const lab = await recording(() => ({
      headers: { 'content-type': 'text/html; charset=iso-8859-1' },
      body: Buffer.from(page, 'latin1'),
    }));
    await scan(lab.origin, { steps: ['xss_scan'], submit: ['/a'] });
    expect(lab.postsTo('/a').at(-1)?.body).toContain(sent);
  });

  test.for(['Ann', ''])('leaves a value of "%s" as it was, also when the scan is stopped', async (before) => {
    const stop = new AbortController();
    let nick = before;
    const lab = await recording(({ method, fields, url }) => {
      if (method === 'POST' && url.pathname === '/') nick = fields.get('nick')!;
      if (nick.includes("'")) stop.abort();
      return `<form method="post"><input name="nick" value="${escaped(nick)}"></form>`;
    });
    const report = await scan(lab.origin, { steps: ['vuln_scan'], submit: ['/'], signal: stop.signal });
    expect([report.scan.status, nick]).toEqual(['cancelled', before]);
  });

  test('is logged also when it is a link, which goes as its script would send it', async () => {
    const lab = await recording(
      () =>
        '<meta name="csrf-param" content="_t"><meta name="csrf-token" content="abc">' +
        '<a href="/a/5/zz">A</a> <a href="/b/5?to=x" data-method="patch">B</a> <a href="/c/5/zz">C</a>',
    );
    const { cleanup, withheld } = await scan(lab.origin, { steps: ['xss_scan'], submit: ['/a', '/b'] });
    expect(cleanup[0]).toMatchObject({ method: 'GET', url: `${lab.origin}/a/5/zz`, status: 200 });
    expect(lab.postsTo('/b/5').map(({ body }) => body)).toContain('_method=patch&_t=abc');
    expect(withheld).toMatchObject([{ url: `${lab.origin}/c/5/zz`, allow_with: '--submit /c/5/zz' }]);
  });
});

test('a withheld form is tested in the same scan once it is allowed, and its retest keeps that', async () => {
  let motto = 'First';
  const formOf = (command: string) =>
    `<form method="post" action="/s"><input type="hidden" name="action" value="${command}"><input name="motto" value="${motto}"></form>`;
  const lab = await recording(({ url, fields }) =>
    url.pathname === '/' ? formOf('one') + formOf('two') : `<p>${fields.get('motto')}`,
  );
  const { store, scan: start, run, verdicts } = await engagement();
  const first = await start(lab.origin, ['xss_scan']);
  expect([first.withheld.map(({ fields }) => fields[0]).sort(), lab.postsTo('/s')]).toEqual([
    ['action=one', 'action=two'],
    [],
  ]);

  const chosen = first.withheld.find(({ fields }) => fields.includes('action=two'))!;
  await allowWithheld(store, first.scan.id, { requests: [chosen.id] });
  const second = await run(first.scan.id);
  expect(second.withheld).toMatchObject([{ fields: ['action=one', 'motto'] }]);
  expect(lab.postsTo('/s').filter(({ fields }) => fields.get('action') === 'one')).toEqual([]);

  motto = 'Since';
  expect(await verdicts(findingsOf(second, 'reflected-xss'))).toEqual(['still_there']);
  expect(lab.postsTo('/s').at(-1)?.body).toBe('action=two&motto=Since');
  const rescan = await start(lab.origin, ['xss_scan']);
  expect(findingsOf(rescan, 'reflected-xss')).toMatchObject([{ change: 'not_retested', status: 'open' }]);
});

test.skipIf(lacks('chromium'))(
  'what a page sends as it loads goes out once, and what a click sends does not',
  async () => {
    process.env.PARAPET_CHROMIUM = programPath('chromium');
    const lab = await recording(({ url }) =>
      url.pathname === '/'
        ? `<button onclick="send('b')">Los</button><button onclick="fetch(['', 'x', 9].join('/'))"><svg></svg></button>
        <script>const send = (path, method = 'POST') => fetch(path, { method, body: JSON.stringify({ at: Date.now(), on: location.href }) });
        send('a'); send('c', 'DELETE')</script>`
        : 'Done',
    );
    const report = await scan(lab.origin, { steps });
    expect(lab.postsTo('/a').map(({ body }) => JSON.parse(body).on)).toEqual([`${lab.origin}/`]);
    expect([...lab.at('/b'), ...lab.at('/c'), ...lab.at('/x/9')]).toEqual([]);
    expect(report.withheld.map(({ url }) => new URL(url).pathname)).toEqual(['/a', '/b', '/c', '/x/9']);
  },
);

describe.concurrent('what only looks like a page, a search or a sign-in', () => {
  const row = (id: number, verb: string) =>
    `<a href="/order/${id}">Order ${id}</a> <a href="/order/${id}/${verb}">${verb}</a>`;

  test.for<[string, Record<string, MockResponse>, RegExp]>([
    [
      'a different action on each row',
      { '/': row(5, 'erstatten') + row(6, 'frei-geben') + row(7, 'nicht-liefern') },
      /order\/\d\/./,
    ],
    [
      'an action in another bar than the tab of its page',
      {
        '/': links('/user/3'),
        '/user/3': '<nav><a href="/user/3">Ann</a></nav><nav><a href="/user/3/sperren">Sperren</a></nav>',
      },
      /sperren/,
    ],
    [
      'a GET form that holds a text',
      {
        '/': '<form action="/profil"><textarea name="bio">Meine Geschichte</textarea><button>Speichern</button></form>',
      },
      /profil/,
    ],
    ['an icon that a script follows', { '/': '<i class="i-4" data-url="/x/9"></i>' }, /x\/9/],
    [
      'the settings of a search',
      {
        '/': '<form method="post" action="/settings/search"><input name="search_engine" value="own"><button>OK</button></form>',
      },
      /settings/,
    ],
    [
      'a sign-up form that has moved',
      {
        '/': links('/mitglied'),
        '/mitglied': redirect('/mitglied/neu'),
        '/mitglied/neu':
          '<form method="post" action="/k"><input name="n"><input type="password" name="p"><button>Anlegen</button></form>',
      },
      /^\/k$/,
    ],
  ])('%s is not sent', async ([, pages, action], { expect }) => {
    const lab = await recording(({ url }) => pages[url.pathname] ?? '<p>Done');
    const { withheld } = await scan(lab.origin, { steps: ['xss_scan'], browser: false, ...AS_USER });
    expect(lab.received.map(({ url }) => url.pathname).filter((path) => action.test(path))).toEqual([]);
    expect(withheld.some(({ url }) => action.test(new URL(url).pathname))).toBe(true);
  });
});

test('a class that shortens text does not make a link a deletion', async () => {
  const lab = await site({
    '/': '<a class="block text-truncate" href="/a">One</a><a href="/b"><b class="truncate">Two</b></a>',
  });
  expect((await scan(lab.origin, { steps: ['web_crawl'], browser: false })).withheld).toEqual([]);
});

test("each row's form keeps its own id, though that looks like a token", async () => {
  const notes = { '507f1f77bcf86cd799439011': 'first text', '507f1f77bcf86cd799439012': 'second text' };
  const before = { ...notes };
  const lab = await recording(({ method, fields, url }) => {
    if (method === 'POST' && fields.get('note')! in notes) notes[fields.get('note')!] = fields.get('text');
    const forms = Object.entries(notes).map(
      ([id, text], row) =>
        `<form method="post" action="/note?row=${row}"><input type="hidden" name="note" value="${id}"><input name="text" value="${escaped(text)}"></form>`,
    );
    return ['/', '/note'].includes(url.pathname) ? forms.join('') : undefined;
  });
  await scan(lab.origin, { steps: ['xss_scan'], browser: false, allow_writes: true });
  expect(new Set(lab.postsTo('/note').map(({ fields }) => fields.get('note')))).toContain(
    '507f1f77bcf86cd799439012',
  );
  expect(notes).toEqual(before);
});

test('a sign-in passes over the sign-up form above it', async () => {
  const form = (action: string, more = '') =>
    `<form method="post" action="${action}"><input name="email"><input type="password" name="password" ${more}></form>`;
  const lab = await recording(({ url, cookie }) => {
    if (url.pathname === '/account') return form('/new', 'autocomplete="new-password"') + form('/session');
    if (url.pathname === '/session') return { status: 302, headers: { location: '/', 'set-cookie': 's=1' } };
    return url.pathname === '/' ? `<p>Hello ${cookie.includes('s=1') ? 'friend' : 'guest'}` : undefined;
  });
  const login = { url: '/account', user: 'user@example.test', password: 'a-long-password' };
  const report = await scan(lab.origin, { steps: ['web_crawl'], browser: false, login });
  expect([report.scan.status, lab.postsTo('/new')]).toEqual(['completed', []]);
});
