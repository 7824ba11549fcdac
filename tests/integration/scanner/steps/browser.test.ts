import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text as bodyOf } from 'node:stream/consumers';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { scan } from '../../../../src/index.js';
import { links, redirect, site, typed } from '../../../labs/servers.js';
import { lacks, programPath } from '../../../support/programs.js';
import { findingsOf, gapsIn } from '../../../support/reports.js';
import { atEnd, scratchFolder } from '../../../support/resources.js';

const script = (code: string) =>
  `<div id="app"></div><script>const at = (...parts) => '/' + parts.join('/'); ${code}</script>`;

test('without a browser, coverage says what was missed and the scan is complete', async () => {
  const report = await scan((await site({ '/': `<a href="/more">More</a>${script('')}` })).origin, {
    steps: ['web_crawl', 'xss_scan'],
  });
  const reasons = report.coverage.map(({ reason }) => reason);
  expect(reasons).toEqual(expect.arrayContaining(['DOM XSS was not tested: Chromium is not installed']));
  expect(report.scan.status).toBe('completed');
});

describe.skipIf(lacks('chromium'))('with Chromium', () => {
  beforeAll(() => {
    process.env.PARAPET_CHROMIUM = programPath('chromium');
  });

  test('a single-page app is rendered and clicked through, and only reads', async () => {
    const lab = await site({
      '/': script(`
        const button = (label, action) => Object.assign(app.appendChild(document.createElement('button')), { textContent: label, onclick: action });
        fetch(at('api', 'menu')).then((response) => response.json()).then(({ next }) => {
          button('Erase all', () => fetch(at('api', 'x1')));
          button('Orders', () => {
            app.insertAdjacentHTML('beforeend', '<a hr' + 'ef=' + at(next) + '>More</a>');
            button('Save', () => fetch(at('api', 'save'), { method: 'POST', body: JSON.stringify({ note: 'a' }) }));
            fetch(at('api', 'orders') + '?page=1');
          });
        })`),
      '/api/menu': typed('application/json', '{"next":"archive"}'),
    });
    const report = await scan(lab.origin, { steps: ['web_crawl'] });

    const seen = report.urls.map(({ method, url, parameters }) =>
      [method, new URL(url).pathname, ...parameters.map(({ name }) => name)].join(' '),
    );
    expect(seen).toEqual(
      expect.arrayContaining(['GET /archive', 'GET /api/orders page', 'POST /api/save note']),
    );
    expect(lab.requests.filter(({ method, path }) => method !== 'GET' || path === '/api/x1')).toEqual([]);
    expect([gapsIn(report), report.scan.requests]).toEqual([[], lab.requests.length]);
  });

  test('a form that only a script sends is filled in, and its request is probed with a fresh token', async () => {
    const tokens = new Set<unknown>();
    const lab = await site({
      '/': () => {
        const token = crypto.randomUUID();
        tokens.add(token);
        return `<meta name="csrf-token" content="${token}">${script(`
          app.innerHTML = '<form><input name="term" required><button>Find</button></form>';
          app.onsubmit = ({ target }) => target.term.value && fetch(at('api', 'find'), {
            method: 'POST',
            headers: { 'X-CSRF-Token': document.querySelector('meta').content },
            body: JSON.stringify({ term: target.term.value }),
          })`)}`;
      },
      '/api/find'(_, request, response) {
        const isGenuine = tokens.delete(request.headers['x-csrf-token']);
        bodyOf(request).then((body) =>
          response
            .writeHead(isGenuine ? 200 : 403)
            .end(/etc\/passwd/.test(body) && isGenuine ? 'root:x:0:0:' : '[]'),
        );
        return undefined;
      },
    });
    const report = await scan(lab.origin, { steps: ['vuln_scan'] });
    expect(findingsOf(report, 'path-traversal')).toMatchObject([{ parameter: 'term' }]);
  });

  test('the browser reaches nothing outside the scope, by any means', async () => {
    const other = await site({ '*': 'other' });
    let datagrams = 0;
    const udp = createSocket('udp4', () => datagrams++);
    await once(udp.bind(0, '127.0.0.1'), 'listening');
    atEnd(() => udp.close());
    const lab = await site({
      '/': `<link rel="preconnect" href="${other.origin}"><iframe src="${other.origin}"></iframe>${script(`
        const there = '${other.origin}';
        fetch(there + '/fetch'); fetch('/away'); navigator.sendBeacon(there); open(there); new WebSocket(there.replace('http', 'ws'));
        new Worker(URL.createObjectURL(new Blob(['fetch("' + there + '"); new WebSocket("' + there.replace('http', 'ws') + '")'])));
        const peer = new RTCPeerConnection({ iceServers: [{ urls: 'stun:127.0.0.1:${udp.address().port}' }] });
        peer.createDataChannel('a'); peer.setLocalDescription();
        fetch(at('ran')); setTimeout(() => { location = there }, 100)`)}`,
      '/away': redirect(`${other.origin}/redirect`),
    });
    const report = await scan(lab.origin, { steps: ['web_crawl'] });

    expect(lab.paths()).toContain('/ran');
    expect([other.connections, datagrams]).toEqual([0, 0]);
    expect(report.refused.map(({ place }) => place)).toContain(`${other.origin}/fetch`);
  });

  test('DOM XSS is found in the fragment, the query and a route, and not in their twins', async () => {
    const sources = {
      fragment: 'decodeURIComponent(location.hash.slice(1))',
      query: "new URLSearchParams(location.search).get('name')",
    };
    const routed = (sink: string) =>
      `<a href="#/find?term=a">Find</a>${script(`(onhashchange = () => { app.${sink} = new URLSearchParams(location.hash.split('?')[1]).get('term') })()`)}`;
    const pages: Record<string, string> = {
      '/route': routed('innerHTML'),
      '/route-twin': routed('textContent'),
      '/link': script(`app.appendChild(document.createElement('a')).href = ${sources.query}`),
      '/sum': script(`try { eval('(1+' + ${sources.query} + ')') } catch {}`),
      '/leave': script(`if (${sources.query}) location = ${sources.query}`),
      '/code': script(`setTimeout(${sources.query})`),
    };
    for (const [name, source] of Object.entries(sources)) {
      pages[`/${name}`] = script(`app.innerHTML = 'Hello ' + ${source}`);
      pages[`/${name}-twin`] = script(`app.textContent = 'Hello ' + ${source}`);
    }
    const report = await scan((await site({ '/': links(...Object.keys(pages)), ...pages })).origin, {
      steps: ['xss_scan'],
    });

    const found = findingsOf(report, 'dom-xss').map(
      ({ location, parameter }) => `${new URL(location).pathname} ${parameter}`,
    );
    expect(found.sort()).toEqual([
      '/code name',
      '/fragment #',
      '/leave name',
      '/link name',
      '/query name',
      '/route #term',
      '/sum name',
    ]);
    expect(gapsIn(report)).toEqual([]);
  }, 180_000);

  test('a source is found beside others that would hide it, and where the server echoes it', async () => {
    const query = 'const query = new URLSearchParams(location.search);';
    const pages = {
      '/tab': script(`${query} if (query.get('view') === 'find') app.innerHTML = query.get('term')`),
      '/throw': script(
        `${query} location.hash && document.querySelector(location.hash); app.innerHTML = query.get('term')`,
      ),
      '/either': script(`${query} app.innerHTML = location.hash || query.get('term')`),
      '/echo': ({ searchParams }: URL) =>
        `<p id=said>${searchParams.get('term')?.replaceAll('<', '&lt;')}</p>${script('location.hash; app.innerHTML = said.textContent')}`,
    };
    const lab = await site({ '/': links('/tab?view=find', '/throw', '/either', '/echo?term=a'), ...pages });
    const found = findingsOf(await scan(lab.origin, { steps: ['xss_scan'] }), 'dom-xss');
    expect(
      found.map(({ location, parameter }) => `${new URL(location).pathname} ${parameter}`).sort(),
    ).toEqual(['/echo term', '/either term', '/tab term', '/throw term']);
  }, 120_000);

  test('pages of one type are each tested for DOM XSS if their code differs', async () => {
    const layout = [...'abcdefghijklmnopqrstuvwxyz']
      .map((letter) => `<part-${letter}><p>Trees</p></part-${letter}>`)
      .join('');
    const writing = (sink: string) => layout + script(`app.${sink} = decodeURIComponent(location.hash)`);
    const pages = {
      '/ash': writing('textContent'),
      '/elm': writing('innerText'),
      '/fir': writing('title'),
      '/yew': writing('lang'),
      '/oak': writing('innerHTML'),
    };
    // The crawl samples fewer of the pages that the start page does not link to.
    const lab = await site({ '/': links('/trees'), '/trees': links(...Object.keys(pages)), ...pages });
    const report = await scan(lab.origin, { steps: ['xss_scan'] });
    expect(findingsOf(report, 'dom-xss')).toMatchObject([{ location: `${lab.origin}/oak` }]);
  }, 120_000);

  test('what pages share is fetched and clicked once or twice, and what differs on each', async () => {
    const names = ['ash', 'beech', 'cedar', 'elm', 'fir', 'oak'];
    const files = Array.from({ length: 40 }, (_, at) => `/lib/${at}.js`);
    const layout = `<button onclick="fetch(at('api', 'news')); location.reload()">News</button><button onclick="more()">More</button>
      ${files.map((file) => `<script src="${file}"></script>`).join('')}`;
    const lab = await site({
      '/': links(...names.map((name) => `/${name}`)),
      ...Object.fromEntries(
        files.map((file, at) => [file, typed('text/javascript', `location.hash; new Map().get('key${at}')`)]),
      ),
      ...Object.fromEntries(
        names.map((name) => [
          `/${name}`,
          layout + script(`const ${name} = '${name}', more = () => fetch(at('api', ${name}))`),
        ]),
      ),
    });
    const report = await scan(lab.origin, { steps: ['xss_scan'] });
    const countOf = (path: string) => lab.paths().filter((one) => one === path).length;

    expect(lab.paths()).toEqual(expect.arrayContaining(names.map((name) => `/api/${name}`)));
    expect(countOf('/api/news')).toBeLessThan(names.length);
    expect(Math.max(...files.map(countOf))).toBeLessThan(names.length);
    expect([lab.paths().filter((path) => path.includes('key')), gapsIn(report)]).toEqual([[], []]);
  }, 120_000);

  test.for([
    [
      'a timer rewrites',
      script(`setTimeout(() => document.write('<a hr' + 'ef=' + at('seen') + '>More</a>'), 20)`),
    ],
    ['has an SVG link', `<svg><a onclick="fetch(at('seen'))"><text>More</text></a></svg>${script('')}`],
    ['has a tab without text', `<li role=tab></li>${script(`fetch(at('seen'))`)}`],
    [
      'asks late after a click',
      `<button onclick="setTimeout(() => fetch(at('seen')), 120)">More</button>${script('')}`,
    ],
    [
      'keeps a request open',
      `<button onclick="fetch(at('seen'))">More</button>${script(`fetch(at('never'))`)}`,
    ],
    ['hangs on a click', `<button onclick="for (;;);">More</button>${script(`fetch(at('seen'))`)}`],
  ])('a page that %s is rendered, and the scan is complete', { timeout: 120_000 }, async ([, page = '']) => {
    const lab = await site({ '/': page, '/never': (_, { headers }) => (headers.referer ? undefined : '') });
    const report = await scan(lab.origin, { steps: ['web_crawl'], timeout: 3 });
    expect([lab.paths().includes('/seen'), gapsIn(report)]).toEqual([true, []]);
  });

  test('every feature that Playwright turns off stays off', async () => {
    const program = join(scratchFolder(), 'chromium');
    writeFileSync(program, '#!/bin/sh\necho "$@" > "$0.flags"', { mode: 0o755 });
    process.env.PARAPET_CHROMIUM = program;
    onTestFinished(() => {
      process.env.PARAPET_CHROMIUM = programPath('chromium');
    });
    await scan((await site({ '/': script('') })).origin, { steps: ['web_crawl'] });

    const lists = readFileSync(`${program}.flags`, 'utf8').match(/(?<=--disable-features=)\S+/g) ?? [];
    const [theirs = [], ours] = lists.map((list) => list.split(','));
    expect(ours).toEqual(expect.arrayContaining(['HttpsUpgrades', ...theirs]));
  });

  test('a time limit ends the scan whatever its tabs are doing', async () => {
    const pages = ['/a', '/b', '/c', '/d'];
    const lab = await site({
      '/': links(...pages),
      '*': script('location.hash; setTimeout(() => { for (;;); }, 50)'),
    });
    const report = await scan(lab.origin, { steps: ['xss_scan'], max_time: 3 });
    expect(report.scan.status).toBe('partial_success');
  });

  test('a script that never ends is a gap, and the scan goes on', async () => {
    const lab = await site({ '/': links('/a') + script('for (;;);'), '/a': 'a' });
    const report = await scan(lab.origin, { steps: ['web_crawl'], timeout: 1 });
    expect(gapsIn(report)).toMatchObject([{ checks: ['rendering'] }]);
    expect(lab.paths()).toContain('/a');
  });
});
