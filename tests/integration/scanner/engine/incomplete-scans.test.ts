import { describe, expect, test } from 'vitest';
import { filteredPort, freePort } from '../../../labs/ports.js';
import { HARDENED, links, site, tcpLab, wordPaths } from '../../../labs/servers.js';
import { Cli } from '../../../support/cli.js';
import { checksIn, gapsIn } from '../../../support/reports.js';

const cli = new Cli();
const FLAWED = { headers: HARDENED, body: '<form method="post"><input type="password" name="pin"></form>' };

async function scanned(...args: (string | number)[]) {
  const { stdout, exitCode } = await cli.run(['scan', ...args, '-f', 'json']);
  return { exitCode, report: JSON.parse(stdout) };
}

describe('a host that was not scanned does not look clean', () => {
  const paths = wordPaths(300);

  test("dropping one connection in fifty, the flawed page's among them, hides nothing", async () => {
    let flawedAsked = 0;
    const lab = await site({
      '*': (url, request) => {
        const isFlawed = url.pathname === paths[150];
        if (lab.requests.length % 50 === 0 || (isFlawed && ++flawedAsked === 1))
          return void request.socket.destroy();
        return isFlawed
          ? FLAWED
          : { headers: HARDENED, body: url.pathname === '/' ? links(...paths) : 'fine' };
      },
    });
    const { exitCode, report } = await scanned(lab.origin);
    expect([exitCode, checksIn(report)]).toEqual([0, ['password-over-http']]);
    expect(report.urls.length).toBeGreaterThan(paths.length);
  });

  test('a server that dies halfway leaves a partial scan that lists what was not run', async () => {
    const lab = await site({
      '/': links(...paths),
      '*': () => (lab.requests.length < 150 ? 'fine' : void lab.stop()),
    });
    const { exitCode, report } = await scanned(lab.origin);

    expect([exitCode, report.scan.status]).toEqual([3, 'partial_success']);
    const places = new Set([
      ...report.urls.map(({ url }: any) => url),
      ...gapsIn(report).map(({ place }) => place),
    ]);
    expect(paths.filter((path) => !places.has(lab.origin + path))).toEqual([]);
    expect(gapsIn(report).find(({ step }) => step === 'web_crawl')).toMatchObject({
      status: 'failed',
      checks: expect.arrayContaining(['stack-trace']),
    });
  });

  test('an unreachable target exits 3 with a valid report, and says so in a table', async () => {
    const port = await freePort();
    for (const target of [
      `http://127.0.0.1:${port}`,
      `https://127.0.0.1:${port}`,
      `127.0.0.1:${port}`,
      'nothing.invalid',
    ]) {
      expect(await scanned(target)).toMatchObject({
        exitCode: 3,
        report: { scan: { status: 'failed' }, findings: [] },
      });
    }
    expect((await scanned(`127.0.0.1:${port}/app`, '--steps', 'ssl_analysis')).exitCode).toBe(3);
    const [latest] = await cli.json(['scans', 'list']);
    expect((await cli.run(['report', latest.id])).stdout).toContain(
      'No findings, but not everything was tested',
    );
  });

  test('one dead target among live ones makes the scan partial; --fail-on outranks that', async () => {
    const targets = [(await site({ '/': 'x' })).origin, `http://127.0.0.1:${await freePort()}`];
    expect(await scanned(...targets, '--fail-on', 'medium')).toMatchObject({
      exitCode: 3,
      report: { scan: { status: 'partial_success' } },
    });
    expect((await scanned(...targets, '--fail-on', 'LOW')).exitCode).toBe(2);
  });
});

describe('a time limit stops the scan and discards nothing', () => {
  test('of a crawl', async () => {
    const lab = await site({
      '/': links('/flawed', '/stalled'),
      '/flawed': FLAWED,
      '/stalled': () => undefined,
    });
    // A stalled request outlasts the test, so only the limit can end this scan.
    const { exitCode, report } = await scanned(
      lab.origin,
      '--steps',
      'web_crawl',
      '--max-time',
      3,
      '--timeout',
      600,
    );

    expect([exitCode, report.scan.status, report.scan.reason]).toEqual([
      3,
      'partial_success',
      expect.stringContaining('--max-time'),
    ]);
    expect(checksIn(report)).toContain('password-over-http');
    expect(gapsIn(report)).toMatchObject([{ place: `${lab.origin}/stalled`, status: 'partial' }]);
  });

  test('of a port scan: ports that are open but not yet identified stay', async () => {
    const ports = [
      (await tcpLab((socket) => socket.resume())).port,
      await filteredPort(),
      await freePort(),
      await freePort(),
    ];
    const { report } = await scanned(
      '127.0.0.1',
      '-p',
      ports.join(),
      '--connect-rate',
      0.5,
      '--max-time',
      1.5,
    );

    expect(report.ports).toMatchObject([{ port: ports[0], service: 'unknown' }]);
    expect(report.hosts).toMatchObject([{ open: 1, closed: 0, filtered: 0, untested: 3 }]);
    expect(report.scan.status).toBe('partial_success');
  });
});
