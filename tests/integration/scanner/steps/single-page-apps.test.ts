import { text as bodyOf } from 'node:stream/consumers';
import { beforeAll, describe, expect, test } from 'vitest';
import { type Report, scan } from '../../../../src/index.js';
import { type Handler, links, type MockResponse, site, typed } from '../../../labs/servers.js';
import { acceptWebSockets } from '../../../labs/web-sockets.js';
import { lacks, programPath } from '../../../support/programs.js';
import { gapsIn } from '../../../support/reports.js';

const steps = ['web_crawl'];
const SIGNED_IN = { steps, headers: ['Authorization: Bearer made-up-secret'] };

/** Its paths are put together at run time, so that only a browser can find them. */
const shell = (code: string) => `<div id="app"></div><script>
  const at = (...parts) => '/' + parts.join('/'), get = (...parts) => fetch(at('api', ...parts));
  const add = (parent, tag, text, action, attributes = {}) => {
    const element = parent.appendChild(document.createElement(tag));
    element.textContent = text;
    for (const name in attributes) element.setAttribute(name, attributes[name]);
    if (action) element.addEventListener('click', action);
    return element;
  };
  ${code}</script>`;

async function crawl(pages: Record<string, MockResponse | Handler>, options: object = { steps }) {
  const lab = await site(pages);
  const report = await scan(lab.origin, options);
  expect(gapsIn(report)).toEqual([]);
  const calls = new Set(lab.paths().flatMap((path) => /^\/api\/(.*)/.exec(path)?.[1] ?? []));
  return { lab, report, calls: [...calls].sort() };
}

function withheldIn({ withheld }: Report): string[] {
  return withheld.map(({ method, url, code }) => `${method} ${new URL(url).pathname} ${code}`).sort();
}

describe.skipIf(lacks('chromium')).concurrent('a single-page app', { timeout: 120_000 }, () => {
  beforeAll(() => {
    process.env.PARAPET_CHROMIUM = programPath('chromium');
  });

  test('is explored down each branch, where a click replaces what the page shows', async () => {
    const { calls } = await crawl({
      '/': shell(`const show = (way) => {
        app.replaceChildren();
        if (way.length === 3) return get(way.join('-'));
        add(app, 'h1', way.join() || 'Trees');
        for (const next of ['ash', 'elm']) add(app, 'div', next, () => show([...way, next]));
      };
      show([])`),
    });
    expect(calls).toHaveLength(8);
  });

  test('is followed through routes that the server does not serve, in the history and in the fragment', async () => {
    const { calls, report } = await crawl({
      '/': shell(`const go = (event) => {
        event.preventDefault();
        history.pushState(0, '', event.target.getAttribute('href'));
        draw();
      };
      const draw = onpopstate = () => {
        app.replaceChildren();
        const view = location.hash.slice(2) || location.pathname.slice(1);
        if (view) return add(app, 'button', 'Details', () => get(view));
        for (const name of ['roofs', 'walls']) add(app, 'a', name, go, { href: at(name) });
        add(app, 'a', 'Gates', null, { href: '#' + at('gates') });
      };
      setTimeout(draw, 800)`),
    });
    expect(calls).toEqual(['gates', 'roofs', 'walls']);
    expect(report.withheld).toEqual([]);
  });

  test('shows what is behind a banner, in a menu, a shadow root and a frame, and below the fold', async () => {
    const { calls } = await crawl({
      '/': shell(`const start = () => {
        add(app, 'button', '', null, { 'aria-haspopup': 'menu' }).addEventListener('pointerdown', () =>
          add(add(app, 'ul', '', null, { role: 'menu' }), 'li', 'Reports', () => get('menu'), { role: 'menuitem' }));
        const root = add(app, 'x-card', '').attachShadow({ mode: 'open' });
        add(root, 'button', 'More', () => add(root, 'a', 'Next', null, { href: at('api', 'shadow') }));
        add(app, 'iframe', '', null, { src: at('frame') }).onload = (event) => event.target.contentWindow.postMessage('framed');
        add(app, 'p', 'Long', null, { style: 'height: 5000px' });
        new IntersectionObserver(([end]) => end.isIntersecting && get('scrolled')).observe(add(app, 'p', 'End'));
        add(app, 'p', 'Footer', null, { style: 'height: 5000px' });
      };
      if (localStorage.agreed) start();
      else add(add(app, 'div', 'Dürfen wir?', null, { role: 'dialog' }), 'button', 'Ja', () => {
        localStorage.agreed = 1;
        location.reload();
      })`),
      '/frame': shell(`onmessage = ({ data }) => add(app, 'button', 'Open', () => get(data))`),
    });
    expect(calls).toEqual(['framed', 'menu', 'scrolled', 'shadow']);
  });

  test('opens records by their names and tabs, samples them, and sends no click that may act', async () => {
    const names = Array.from({ length: 60 }, (_, id) => ({ id: id + 1, name: `Wall of ${id + 1} bricks` }));
    const { calls, report, lab } = await crawl(
      {
        '/': shell(`get('walls').then((response) => response.json()).then((walls) => {
          const list = add(app, 'ul', ''), panel = add(app, 'div', '');
          for (const { id, name } of walls) {
            const row = add(list, 'li', '');
            add(row, 'button', name, () => {
              get('walls', id);
              panel.replaceChildren();
              add(panel, 'button', 'Verlauf', () => get('walls', id, 'verlauf'), { role: 'tab' });
            });
            add(row, 'button', 'Sperren', () => get('x', id));
          }
          add(app, 'button', 'Später', () => setTimeout(() => get('w', 3), 400));
          add(app, 'button', 'Info', null, { role: 'tab' });
          add(app, 'a', 'Stopp', (event) => (event.preventDefault(), get('u', 4)), { href: at('walls', 4, 'stoppen') });
          add(app, 'a', 'Deutsch', () => get('y'), { lang: 'de' });
          add(app, 'button', 'Leeren', () => add(add(app, 'div', 'Wirklich?', null, { role: 'dialog' }), 'button', 'Ja', () => get('z')));
          add(app, 'button', 'Merken', () => fetch(at('api', 'merken'), { method: 'POST' }));
        })`),
        '/api/walls': typed('application/json', JSON.stringify(names)),
      },
      SIGNED_IN,
    );
    expect(calls).toEqual(expect.arrayContaining(['walls/1', 'walls/1/verlauf']));
    expect(calls.filter((call) => !call.startsWith('walls'))).toEqual([]);
    expect(withheldIn(report)).toEqual(
      expect.arrayContaining(['GET /api/x/1 control', 'GET /api/z confirmation', 'POST /api/merken post']),
    );
    expect(lab.requests.length).toBeLessThan(names.length / 2);
  });

  test('gets its data by GraphQL, also where it sends only a hash, and sends no mutation', async () => {
    const bodies: string[] = [];
    const { calls, report } = await crawl({
      '/': shell(`const post = (body) => fetch(at('graphql'), { method: 'POST', body: JSON.stringify(body) }).then((response) => response.json());
      const ask = async (query) => {
        const extensions = { persistedQuery: { version: 1, sha256Hash: query.length } };
        const { errors } = await post({ extensions });
        return errors && post({ query, extensions });
      };
      add(app, 'button', 'Orders', () => ask('{ orders }').then(({ data }) => get(data)));
      add(app, 'button', 'Fertig', () => ask('mutation { finish }'))`),
      '/graphql'(_, request, response) {
        void bodyOf(request).then((body) => response.end(bodies.push(body) && '{"data":"answered"}'));
        return undefined;
      },
    });
    const queries = new Set(bodies.map((body) => JSON.parse(body).query));
    expect([calls, [...queries]]).toEqual([['answered'], ['{ orders }']]);
    expect(withheldIn(report)).toContain('POST /graphql mutation');
  });

  test('loads over a WebSocket, and what a click would send over it is withheld', async () => {
    const lab = await site({
      '/': shell(`const socket = new WebSocket('ws://' + location.host + at('live') + '?token=abc', 'walls');
      socket.onopen = () => ['{"type":"hello"}', '{"action":"delete"}'].forEach((text) => socket.send(text));
      socket.onmessage = ({ data }) => {
        add(app, 'button', 'Show', () => get(data));
        add(app, 'button', 'Weiter', () => socket.send('{"count":1}'));
      }`),
    });
    const seen = acceptWebSockets(lab, () => 'pushed');
    const report = await scan(lab.origin, SIGNED_IN);

    expect([lab.paths().includes('/api/pushed'), seen.texts]).toEqual([true, ['{"type":"hello"}']]);
    expect(seen.handshakes).toMatchObject([
      { headers: { authorization: 'Bearer made-up-secret', origin: lab.origin } },
    ]);
    // They have one URL, so the report has them in no fixed order.
    const messages = report.withheld.filter(({ code }) => code === 'socket-message');
    expect(messages.toSorted((a, b) => a.fields.join().localeCompare(b.fields.join()))).toMatchObject([
      { fields: ['action=delete'], allow_with: null },
      { fields: ['count'], allow_with: null },
    ]);
  });

  test('does not send, when it is loaded again, a write that a click has left waiting', async () => {
    const { lab } = await crawl({
      '/': shell(`if (document.cookie) fetch(at('queued'), { method: 'POST' }), get('walls', 5, 'sperren');
      for (const name of ['ash', 'elm']) add(app, 'button', name, () => {
        document.cookie = 'waiting=1';
        app.replaceChildren();
        get(name);
      })`),
    });
    expect(lab.paths()).toContain('/api/elm');
    expect(lab.paths().filter((path) => /queued|sperren/.test(path))).toEqual([]);
  });

  test('is not waited for where it fetches an event stream', async () => {
    const { calls } = await crawl({
      '/': shell(`fetch(at('api', 'news'), { headers: { accept: 'text/event-stream' } }).catch(() => get('polled'));
      add(app, 'h1', 'Trees')`),
    });
    expect(calls).toContain('polled');
  });

  test('is rendered for each route that one script serves', async () => {
    const routes = [...'abcdefghijklmn'].map((letter) => `tree${letter}`);
    const { calls } = await crawl({
      '/': links(...routes.map((route) => `/index.php?route=${route}`)),
      '/index.php': ({ searchParams }) => shell(`get('${searchParams.get('route')}')`),
    });
    expect(calls).toEqual(routes);
  });
});

test('htmx and Turbo are read without a browser', async () => {
  const lab = await site({
    '/': `<div data-hx-get="/news" hx-vals='{"page": 2}'></div> <turbo-frame id="cart" src="/cart"></turbo-frame>
      <input name="term" hx-get="/suggest"> <input type="search" name="q" hx-post="/search">
      <form hx-post="/notes"><textarea name="note"></textarea><button hx-put="/drafts">Merken</button></form>
      <button hx-post="/walls/5" hx-vals='{"height": 3}'>Höher</button> <button hx-delete="/walls/6">Weg</button>
      <i hx-get="/x/7"></i> <a hx-get="/x/8" hx-confirm="Sicher?">Los</a>`,
  });
  const report = await scan(lab.origin, { steps, browser: false });

  const sent = lab.requests.map(
    ({ method, path, headers }) => `${method} ${path} ${headers['hx-request'] ?? headers['turbo-frame']}`,
  );
  expect(sent.filter((one) => !one.endsWith('undefined')).sort()).toEqual([
    'GET /cart cart',
    'GET /news?page=2 true',
    'GET /suggest?term=test true',
  ]);
  expect(report.urls).toContainEqual(
    expect.objectContaining({ method: 'POST', url: `${lab.origin}/search` }),
  );
  expect(withheldIn(report)).toEqual([
    'DELETE /walls/6 deletion',
    'GET /x/7 control',
    'GET /x/8 confirmation',
    'POST /notes post',
    'POST /walls/5 scripted-method',
    'PUT /drafts method',
  ]);
});
