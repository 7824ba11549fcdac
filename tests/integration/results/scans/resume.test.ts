import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { openStore } from '../../../../src/core/api/open-store.js';
import { BURST_SIZE } from '../../../../src/core/platform/net/http/connections.js';
import { REASON_CODES } from '../../../../src/core/scanner/engine/services.js';
import { type Report, reportSchema } from '../../../../src/index.js';
import { HARDENED, type Handler, links, site, tcpLab, wordPaths } from '../../../labs/servers.js';
import { shop } from '../../../labs/shop.js';
import { Cli } from '../../../support/cli.js';
import { checksIn, gapsIn } from '../../../support/reports.js';
import { waitFor } from '../../../support/resources.js';

function essenceOf({ findings, urls }: Report) {
  return {
    findings: findings.map(({ fingerprint, change }) => [fingerprint, change]).sort(),
    urls: urls.map(({ url }) => url),
  };
}

/** Lets a scan come to rest on stalled requests, so that exactly those are in flight, and kills it. */
async function killWhenStalled(
  cli: Cli,
  args: (string | number)[],
  isStalled: () => boolean,
  sent: () => number,
): Promise<string> {
  const running = cli.run(['scan', ...args]);
  await waitFor('the stall', isStalled);
  await waitFor('the last commit', async () => (await cli.json(['scans', 'list']))[0].requests === sent());
  await cli.json(['scans', 'list']);
  running.kill('SIGKILL');
  await running;
  const [scan] = await cli.json(['scans', 'list']);
  expect(scan).toMatchObject({ status: 'failed', resumable: true });
  return scan.id;
}

describe('scans resume', () => {
  test('after kill -9 gives what an unbroken scan gives, and repeats only what was in flight', async () => {
    const pages = wordPaths(80);
    const stalled: string[] = [];
    let stallsAfter = Infinity;
    const page: Handler = ({ pathname }) => {
      if (app.requests.length > stallsAfter) return void stalled.push(pathname);
      const index = pages.indexOf(pathname);
      if (index < 0) return { status: 404 };
      const trace =
        index % 10 === 0 ? 'Traceback (most recent call last):\n  File "/app/main.py", line 7' : '';
      // The page that calls it a way out is read before the kill, and the last page names it bare.
      return `<p>${trace}</p>${index === 0 ? '<a href="/x7">Sign out</a>' : ''}${index === 79 ? links('/x7') : ''}`;
    };
    const app = await site({ '/': links(...pages), '*': page });
    const args = [app.origin, '--steps', 'web_crawl', '--timeout', 120];
    const unbroken = await new Cli().scan(args);
    app.requests.length = 0;
    stallsAfter = 40;

    const cli = new Cli();
    const id = await killWhenStalled(
      cli,
      args,
      () => stalled.length === 12,
      () => app.requests.length,
    );
    const before = app.paths();
    app.requests.length = 0;
    stallsAfter = Infinity;
    const resumed = reportSchema.parse(await cli.json(['scans', 'resume']));

    expect(resumed.scan).toMatchObject({
      id,
      status: 'completed',
      requests: before.length + app.requests.length,
    });
    expect(essenceOf(resumed)).toEqual(essenceOf(unbroken));
    expect(resumed.coverage).toEqual(unbroken.coverage);
    expect(
      app
        .paths()
        .filter((path) => before.includes(path))
        .sort(),
    ).toEqual(stalled.sort());
    expect(app.paths()).not.toContain('/x7');
    expect((await cli.run(['scans', 'resume', id])).stderr).toContain('nothing to resume');
  });

  test('keeps the gap of a crawl that was mostly blocked, also where it was stored without codes', async () => {
    const cli = new Cli();
    const app = await site({ '/': links(...wordPaths(12)), '*': () => ({ status: 403 }) });
    const gaps = gapsIn(await cli.scan([app.origin, '--steps', 'web_crawl']));
    expect(gaps).toMatchObject([{ reason: expect.stringContaining('Nearly every page') }]);

    const resumeWith = async (reason: string, codedReason: string) => {
      const store = await openStore({ home: cli.home });
      const { db } = store;
      await db.updateTable('coverage').set({ reason }).where('status', '=', 'skipped').execute();
      const note = JSON.stringify({ topic: REASON_CODES, key: codedReason, value: 'access-denied' });
      await db.updateTable('notes').set({ note }).where('note', 'like', `%${REASON_CODES}%`).execute();
      await store.close();
      return gapsIn(reportSchema.parse(await cli.json(['scans', 'resume'])));
    };
    expect(await resumeWith('Any words', 'Any words')).toEqual(gaps);
    expect(await resumeWith('Shut out: the server answered 403 (see -H)', 'Another reason')).toEqual(gaps);
  });

  test('takes a word list up where it was', async () => {
    const [cli, words] = [new Cli(), wordPaths(600)];
    writeFileSync(join(cli.cwd, 'words.txt'), words.join('\n'));
    let stalled = 0;
    let isStalling = true;
    const app = await site({
      '/': 'Home',
      [words[100]!]: 'Early',
      [words[500]!]: 'Late',
      '*': ({ pathname }) =>
        isStalling && words.indexOf(pathname) >= 300 ? void stalled++ : { status: 404 },
    });
    const args = [app.origin, '--steps', 'content_discovery', '--wordlist', 'words.txt', '--timeout', 120];
    await killWhenStalled(
      cli,
      args,
      () => stalled > 0,
      () => app.requests.length,
    );
    isStalling = false;
    app.requests.length = 0;

    const resumed = await cli.json(['scans', 'resume']);
    expect(resumed.urls.map(({ url }: any) => new URL(url).pathname)).toEqual(['/', words[100], words[500]]);
    // The crawl may not have come to the early hit before the kill, and a burst that met the stall was in flight whole.
    const missesBefore = words.slice(0, 300 - BURST_SIZE).filter((word) => word !== words[100]);
    expect(app.paths().filter((path) => missesBefore.includes(path))).toEqual([]);
    expect(gapsIn(resumed)).toEqual([]);
  });

  test('goes on after a time limit, and refuses a scan that is running', async () => {
    let isStalling = true;
    const app = await site({
      '/': links('/slow'),
      '/slow': () => (isStalling ? undefined : links('/behind')),
      '/behind': 'Here',
    });
    const cli = new Cli();
    const stopped = await cli.scan([app.origin, '--steps', 'web_crawl', '--max-time', 1, '--timeout', 120]);
    expect(stopped.scan).toMatchObject({ status: 'partial_success', resumable: true });

    await cli.run(['scans', 'resume', stopped.scan.id, '--detach']);
    expect((await cli.run(['scans', 'resume', stopped.scan.id])).exitCode).toBe(1);
    await cli.run(['scans', 'cancel', stopped.scan.id]);
    isStalling = false;
    const resumed = await cli.json(['scans', 'resume', stopped.scan.id]);
    expect([resumed.scan.status, resumed.urls.length, gapsIn(resumed)]).toEqual(['completed', 3, []]);
  });
});

describe('scans add-steps', () => {
  test('gives what one scan with all the steps gives', async () => {
    const [cli, app] = [new Cli(), await shop(['search', 'env', 'csp'])];
    const whole = await new Cli().scan([app.origin, '--steps', 'web_crawl,xss_scan,vuln_scan']);
    const { scan } = await cli.scan([app.origin, '--steps', 'xss_scan']);
    app.requests.length = 0;

    const extended = reportSchema.parse(
      await cli.json(['scans', 'add-steps', scan.id, 'web_crawl', '--steps', 'vuln_scan']),
    );
    expect(extended.scan).toMatchObject({ id: scan.id, status: 'completed', steps: whole.scan.steps });
    expect(essenceOf(extended)).toEqual(essenceOf(whole));
    expect(app.paths().filter((path) => path.includes('%3Cparapet'))).toEqual([]);
    expect((await cli.run(['scans', 'add-steps', scan.id, 'xss_scan'])).stderr).toContain('already');
  });

  test('works on the ports that were found, and sweeps none again', async () => {
    const [cli, quiet] = [new Cli(), await tcpLab((socket) => socket.end('SSH-2.0-Lab\r\n'))];
    const app = await site({ '/': { headers: { ...HARDENED, server: 'Lab/1.2' }, body: 'Home' } });
    const { scan } = await cli.scan(['127.0.0.1', '-p', `${quiet.port},${app.port}`, '--steps', 'port_scan']);
    const connections = quiet.connections;

    const extended = await cli.json(['scans', 'add-steps', scan.id, '--steps', 'web_crawl']);
    expect([checksIn(extended), extended.ports.length, quiet.connections]).toEqual([
      ['version-disclosure'],
      2,
      connections,
    ]);
  });
});
