import { describe, expect, test } from 'vitest';
import { scan } from '../../../../src/index.js';
import { certificate } from '../../../labs/certificates.js';
import { dnsLab } from '../../../labs/dns.js';
import { links, redirect, site, tcpLab, typed, wordPaths } from '../../../labs/servers.js';
import { gapsIn } from '../../../support/reports.js';

const steps = ['port_scan', 'ssl_analysis', 'web_crawl'];

/** The most that fall within any one second. */
function busiestSecond(times: number[]): number {
  return Math.max(
    ...times.map((start) => times.filter((time) => time >= start && time < start + 1000).length),
  );
}

describe('scope does not leak', () => {
  test('another server sees no connection, and each refusal is logged', async () => {
    const other = await site({ '*': 'other' });
    const own = await site({
      '/': `${links(`${other.origin}/link`, '/away')}<script src="/app.js"></script><form action="${other.origin}/form"></form>`,
      '/away': redirect(`${other.origin}/redirect`),
      '/app.js': typed('text/javascript', `fetch("${other.origin}/script")`),
      '/robots.txt': typed('text/plain', `Sitemap: ${other.origin}/sitemap`),
    });
    const report = await scan(own.origin);

    expect(other.connections).toBe(0);
    expect(report.scan.status).toBe('completed');
    const paths = ['form', 'link', 'redirect', 'script', 'sitemap'];
    expect(report.refused).toMatchObject(
      paths.map((path) => ({ place: `${other.origin}/${path}`, allow_with: `--scope ${other.origin}` })),
    );
  });

  test('a changed DNS answer is logged and not followed', async () => {
    let address = '127.0.0.1';
    const { resolver } = await dnsLab(() => address);
    const own = await site({
      '/': () => {
        address = '127.0.0.2';
        return redirect('/next', { connection: 'close' });
      },
      '/next': 'here',
    });
    const other = await site({ '*': 'other' }, { host: '127.0.0.2', port: own.port });
    const report = await scan(`http://app.test:${own.port}/`, { resolver });

    expect(other.connections).toBe(0);
    expect(own.paths()).toContain('/next');
    expect(report.refused).toMatchObject([
      { place: '127.0.0.2', reason: expect.stringContaining('changed') },
    ]);
  });

  test('--scope widens, --exclude wins, and headers go to the target alone', async () => {
    const dns = await dnsLab(() => '127.0.0.1');
    const lab = await site({
      '/': () =>
        links(...['api', 'db'].map((name) => `http://${name}.app.test:${lab.port}/in`), '/private/x'),
      '/in': 'in',
    });
    const options = {
      scope: [`*.app.test:${lab.port}`],
      exclude: ['db.app.test', '/private'],
      headers: ['X-Api-Key: abcdef123456'],
    };
    const report = await scan(`http://app.test:${lab.port}/`, { ...options, resolver: dns.resolver });

    const keysByHost = lab.requests.map(({ headers }) => [headers.host!.split(':')[0], headers['x-api-key']]);
    expect(new Set(keysByHost.filter(([, key]) => key).map(String))).toEqual(
      new Set(['app.test,abcdef123456']),
    );
    expect(keysByHost.map(([host]) => host)).toContain('api.app.test');
    expect(lab.paths()).not.toContain('/private/x');
    expect(report.scan.status).toBe('completed');
  });

  test('a name in a certificate feeds the other steps only when it is in scope', async () => {
    const dns = await dnsLab((name) => (name === 'gone.app.test' ? undefined : '127.0.0.1'));
    const lab = await site(
      { '/': 'hello' },
      { tls: await certificate({ names: ['app.test', 'shop.app.test', 'gone.app.test', 'other.test'] }) },
    );
    const report = await scan('app.test', {
      steps,
      scope: ['*.app.test'],
      ports: `${lab.port}`,
      resolver: dns.resolver,
    });

    expect(report.subdomains).toEqual([{ name: 'shop.app.test', addresses: ['127.0.0.1'] }]);
    expect(report.urls.map(({ url }) => url)).toEqual([
      `https://app.test:${lab.port}/`,
      `https://shop.app.test:${lab.port}/`,
    ]);
    expect(dns.asked).not.toContain('other.test');
    expect(report.scan.steps.map(({ status }) => status)).toEqual(['completed', 'completed', 'completed']);
  });

  test("a target's first redirect to https stays in scope, and its TLS is analysed", async () => {
    const secure = await site({ '/': links('/deeper'), '/deeper': 'x' }, { tls: await certificate() });
    const plain = await site({ '*': redirect(`${secure.origin}/`) });
    const report = await scan(plain.origin);

    expect(secure.paths()).toContain('/deeper');
    expect(report.tls).toMatchObject([{ port: secure.port }]);
    expect(report.scan.status).toBe('completed');
  });

  test('a target that redirects elsewhere is incomplete, and names the flag', async () => {
    const other = await site({ '*': 'other' });
    const report = await scan((await site({ '*': redirect(`${other.origin}/`) })).origin);

    expect(other.connections).toBe(0);
    expect(report.scan.status).toBe('partial_success');
    expect(gapsIn(report)).toMatchObject([{ reason: expect.stringContaining(`--scope ${other.origin}`) }]);
  });
});

describe('rate limits', () => {
  test('two scans and three steps keep one limit together, retries included', async () => {
    const times: number[] = [];
    const note = () => times.push(performance.now());
    const pages = wordPaths(5);
    let seen = 0;
    const web = await site({
      '*': (_url, request) => {
        note();
        return ++seen % 5 === 0 ? void request.socket.destroy() : links(...pages);
      },
    });
    const mail = await tcpLab((socket) => {
      socket.write('220 lab ESMTP\r\n');
      socket.once('data', note).on('data', () => socket.write('502 no\r\n'));
    });

    const reports = await Promise.all([
      scan([web.endpoint, mail.endpoint], { steps, rate: 5 }),
      scan(web.origin, { steps: ['web_crawl'], rate: 5 }),
    ]);
    expect(times.length).toBeGreaterThan(20);
    expect(busiestSecond(times)).toBeLessThanOrEqual(5);
    expect(reports.map((report) => report.urls.filter(({ status }) => status === 200).length)).toEqual([
      8, 8,
    ]);
  });

  test("a cap on all hosts holds beside each host's own", async () => {
    const labs = await Promise.all(
      ['127.0.0.3', '127.0.0.4'].map((host) => site({ '*': links(...wordPaths(8)) }, { host })),
    );
    await scan(
      labs.map(({ origin }) => origin),
      { steps: ['web_crawl'], rate: 5, global_rate: 6 },
    );

    const times = labs.map(({ requests }) => requests.map(({ at }) => at));
    // Each site's eleven pages are all alike, which two control requests confirm.
    expect(times.flat()).toHaveLength(26);
    expect(Math.max(...times.map(busiestSecond))).toBeLessThanOrEqual(5);
    expect(busiestSecond(times.flat())).toBeLessThanOrEqual(6);
  });

  test('429 with Retry-After pauses that host and no other', async () => {
    const busy = await site(
      { '/': () => (busy.requests.length === 1 ? { status: 429, headers: { 'retry-after': '3' } } : 'fine') },
      { host: '127.0.0.5' },
    );
    const other = await site({ '/': links('/a'), '/a': links('/b'), '/b': 'end' }, { host: '127.0.0.6' });
    const report = await scan([busy.origin, other.origin], { steps: ['web_crawl'] });

    const [refused, retried] = busy.requests;
    expect(retried!.at - refused!.at).toBeGreaterThanOrEqual(2990);
    expect(other.requests.find(({ path }) => path === '/b')!.at).toBeLessThan(retried!.at);
    expect(report.scan.status).toBe('completed');
  });
});

test('a server that accepts no connection while its open ones keep it busy is scanned whole', async () => {
  const [paths, accepted, backlog] = [wordPaths(200), new WeakSet<object>(), [] as (() => void)[]];
  let [busy, served] = [0, 0];
  const acceptIfFree = () => {
    if (busy === 0) for (const serve of backlog.splice(0)) serve();
  };
  const lab = await site({
    '/': links(...paths.map((path) => `${path}.php`)),
    '*': (_url, { socket }, response) => {
      const serve = () => {
        accepted.add(socket);
        busy++;
        setTimeout(() => {
          response.end(`<p>Page ${served++}</p>`);
          // Time for the next request on this connection to arrive.
          setTimeout(() => {
            busy--;
            acceptIfFree();
          }, 150);
        }, 100);
      };
      if (accepted.has(socket)) serve();
      else backlog.push(serve);
      acceptIfFree();
      return undefined;
    },
  });
  const report = await scan(lab.origin, { steps: ['web_crawl'], browser: false, timeout: 5 });
  expect(gapsIn(report)).toEqual([]);
}, 60_000);
