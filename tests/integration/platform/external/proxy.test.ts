import { once } from 'node:events';
import { createServer } from 'node:http';
import { connect, isIP } from 'node:net';
import { afterEach, expect, test, vi } from 'vitest';
import { ExternalClient } from '../../../../src/core/platform/external/client.js';
import { certificate } from '../../../labs/certificates.js';
import { kevOf } from '../../../labs/feeds.js';
import { freePort } from '../../../labs/ports.js';
import { json } from '../../../labs/public-sources.js';
import { site } from '../../../labs/servers.js';
import { Cli } from '../../../support/cli.js';
import { atEnd } from '../../../support/resources.js';

const signal = new AbortController().signal;
afterEach(() => void vi.unstubAllEnvs());

/** A company's proxy that wants a password. Every tunnel ends at one port of loopback, whatever it names. */
async function proxyTo(port: number) {
  const asked: string[] = [];
  const isKnown = (credentials?: string) => credentials === `Basic ${btoa('me:p@ss')}`;
  const server = createServer(({ method, url, headers }, response) => {
    asked.push(`${method} ${url}`);
    response.writeHead(isKnown(headers['proxy-authorization']) ? 200 : 407).end('by proxy');
  }).on('connect', ({ url, headers }, near) => {
    asked.push(`CONNECT ${url}`);
    near.on('error', () => {});
    if (!isKnown(headers['proxy-authorization'])) return void near.end('HTTP/1.1 407 Who\r\n\r\n');
    near.write('HTTP/1.1 200 OK\r\n\r\n');
    near
      .pipe(connect(port, '127.0.0.1'))
      .on('error', () => near.destroy())
      .pipe(near);
  });
  const own = await freePort();
  await once(server.listen(own, '127.0.0.1'), 'listening');
  atEnd(() => void server.close());
  return { asked, url: `http://me:p%40ss@127.0.0.1:${own}` };
}

test("feeds go through HTTPS_PROXY, and KEV comes from CISA's mirror when cisa.gov refuses", async () => {
  const tls = await certificate({ names: ['www.cisa.gov', 'raw.githubusercontent.com'] });
  const mirror = '/cisagov/kev-data/develop/known_exploited_vulnerabilities.json';
  const lab = await site({ [mirror]: json(kevOf('CVE-2099-0001')), '*': { status: 403 } }, { tls });
  const [proxy, cli] = [await proxyTo(lab.port), new Cli()];
  const env = { HTTPS_PROXY: proxy.url, NODE_EXTRA_CA_CERTS: tls.certFile };

  expect(await cli.json(['feeds', 'update', 'kev'], { env })).toMatchObject([{ entries: 1, error: null }]);
  expect(proxy.asked.splice(0)).toEqual([
    'CONNECT www.cisa.gov:443',
    'CONNECT raw.githubusercontent.com:443',
  ]);
  expect(lab.requests.map(({ headers }) => headers['proxy-authorization'])).toEqual([undefined, undefined]);

  const ownUrl = { ...env, PARAPET_KEV_BASE_URL: 'https://www.cisa.gov/own' };
  expect((await cli.json(['feeds', 'update', 'kev'], { env: ownUrl }))[0].error).toContain('403');
  expect(proxy.asked).toEqual(['CONNECT www.cisa.gov:443']);
});

test('a target is never reached through it', async () => {
  const tls = await certificate();
  const [target, proxy] = [await site({ '/': '<p>' }, { tls }), await proxyTo(await freePort())];
  const env = { HTTPS_PROXY: proxy.url, HTTP_PROXY: proxy.url };
  const args = [
    target.origin,
    'https://unresolved.test',
    '--steps',
    'web_crawl',
    '--no-browser',
    '--authorized',
  ];
  await new Cli().scan(args, { env });
  expect([target.requests.length > 0, proxy.asked]).toEqual([true, []]);
});

test('the certificate is verified inside the tunnel, and what must stay private avoids the proxy', async () => {
  const tls = await certificate({ names: ['service.test'] });
  const proxy = await proxyTo((await site({ '*': 'direct' }, { tls })).port);
  for (const name of ['HTTPS_PROXY', 'HTTP_PROXY']) vi.stubEnv(name, proxy.url);
  const noDns = async (host: string) => (isIP(host) ? [host] : Promise.reject(new Error('not in our DNS')));
  const send = async (baseUrl: string, service = {}, isOffline = false) => {
    const whole = { name: 'It', baseUrl, attempts: 1, authority: tls.cert, ...service };
    const client = new ExternalClient(whole, { allowRestricted: [], isOffline }, noDns);
    return String((await client.send({ path: 'data?a=1', signal })).body);
  };

  expect([await send('https://service.test'), await send('http://service.test')]).toEqual([
    'direct',
    'by proxy',
  ]);
  await expect(send('https://other.test')).rejects.toThrow('certificate is not trusted');
  expect(proxy.asked.splice(0)).toContain('GET http://service.test/data?a=1');

  await expect(send('http://service.test', { secrets: ['a-secret'] })).rejects.toThrow('not in our DNS');
  await expect(send('https://service.test', {}, true)).rejects.toThrow('not in our DNS');
  vi.stubEnv('NO_PROXY', '.service.test');
  await expect(send('https://service.test')).rejects.toThrow('not in our DNS');
  expect(proxy.asked).toEqual([]);

  vi.stubEnv('HTTPS_PROXY', proxy.url.replace('p%40ss', 'wrong'));
  await expect(send('https://other.test')).rejects.toThrow('The proxy opened no tunnel (407)');
});
