import { afterEach, describe, expect, test, vi } from 'vitest';
import { BURST_SIZE } from '../../../../src/core/platform/net/http/connections.js';
import { Sieve } from '../../../../src/core/scanner/steps/content-discovery/sieve.js';
import { type ScanRequest, scan } from '../../../../src/index.js';
import { tcpLab, wordPaths } from '../../../labs/servers.js';

afterEach(() => vi.restoreAllMocks());

test('guesses are pipelined only where thousands are turned down a second, and none has failed', async () => {
  let now = 0;
  vi.spyOn(performance, 'now').mockImplementation(() => now);
  const sendBurst = async () => ({ statuses: new Map(), hasFailed: true });
  const sieve = new Sieve({ http: { sendBurst } } as never);
  const sizeAfter = (count: number, millisecondsEach: number) => {
    for (let left = count; left > 0; left--) {
      now += millisecondsEach;
      sieve.noteAbsent();
    }
    return sieve.size;
  };

  expect(sizeAfter(1000, 1)).toBe(1);
  expect(sizeAfter(1000, 0.1)).toBe(BURST_SIZE);
  expect(sizeAfter(1000, 1)).toBe(1);
  await sieve.absentAmong([new URL('http://a.test/a'), new URL('http://a.test/b')]);
  expect(sizeAfter(1000, 0.1)).toBe(1);
});

describe('a search in bursts', () => {
  const paths = wordPaths(3000);
  const planted = paths.filter((_, index) => index % 20 === 7).sort();

  /** @param fate What the server does, once, at the second request of a burst. */
  async function search(fate: string, request: ScanRequest = {}, more: string[] = []) {
    vi.spyOn(Sieve.prototype, 'size', 'get').mockReturnValue(BURST_SIZE);
    const seen = { mostAtOnce: 0, paths: [] as string[] };
    const lab = await tcpLab((socket) =>
      socket.setNoDelay().on('data', (data) => {
        const asked = [...`${data}`.matchAll(/^GET (\S+)/gm)].map(([, path]) => path!);
        const fated = seen.mostAtOnce < 2 ? asked[1] : undefined;
        seen.mostAtOnce = Math.max(seen.mostAtOnce, asked.length);
        seen.paths.push(...asked);
        for (const path of asked) {
          const now = path === fated ? fate : '';
          if (now === 'drops the connection') return socket.destroy();
          if (now === 'skips a request') continue;
          const closes = now === 'closes the connection';
          const [status, body] =
            path === '/' || planted.includes(path) ? [200, `About ${path}`] : [404, 'No'];
          const head = `Content-Type: text/html\r\nContent-Length: ${body.length}\r\n`;
          socket.write(`HTTP/1.1 ${status} -\r\n${head}${closes ? 'Connection: close\r\n' : ''}\r\n${body}`);
          if (closes) return socket.end();
        }
        return socket;
      }),
    );
    const content = [...paths.slice(0, 2000), ...more, ...paths.slice(2000)].join('\n');
    const report = await scan(`http://${lab.endpoint}`, {
      steps: ['content_discovery'],
      wordlist: { name: 'words.txt', content },
      browser: false,
      timeout: 3,
      ...request,
    });
    expect(report.scan.status).toBe('completed');
    const found = report.urls.map(({ url }) => new URL(url).pathname);
    expect(found.filter((path) => paths.includes(path)).sort()).toEqual(planted);
    return { ...seen, report };
  }

  test.for(['closes the connection', 'drops the connection', 'skips a request'])(
    'finds all if the server %s',
    async (fate) => expect((await search(fate)).mostAtOnce).toBe(BURST_SIZE),
  );

  test('counts each request, and sends none that is excluded or a write', async () => {
    const left = ['/private', '/logout', '/delete-all', '/users/7/ban'];
    const { paths: asked, mostAtOnce, report } = await search('', { exclude: ['/private'] }, left);
    expect(mostAtOnce).toBe(BURST_SIZE);
    expect(asked.filter((path) => left.includes(path))).toEqual([]);
    expect(report.scan.requests).toBe(asked.length);
  });

  test.for([{ rate: 5000 }, { concurrency: 40 }])('is left out under %o', async (limit) => {
    expect((await search('', limit)).mostAtOnce).toBe(1);
  });
});
