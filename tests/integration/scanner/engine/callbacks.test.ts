import { Resolver } from 'node:dns/promises';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { type Report, scan } from '../../../../src/index.js';
import { postgres } from '../../../labs/daemons.js';
import { fetched } from '../../../labs/interpreters/node.js';
import { freePort } from '../../../labs/ports.js';
import { links, site, type Where } from '../../../labs/servers.js';
import { Cli, inNamespace } from '../../../support/cli.js';
import { workerProcess } from '../../../support/fleet.js';
import { lacks } from '../../../support/programs.js';
import { findingsOf } from '../../../support/reports.js';
import { waitFor } from '../../../support/resources.js';
import { finished, statusOf, testServer } from '../../../support/server.js';

const steps = ['vuln_scan'];
const quick = { steps, browser: false };
const QUICK = ['--steps', 'vuln_scan', '--no-browser'];

/** A site whose one page hands its input to `onValue`, and says nothing of what came of it. */
async function blindSite(name: string, onValue: (value: string, url: URL) => unknown, where?: Where) {
  const lab = await site(
    {
      '/': links(`/note?${name}=news`),
      '/note'(url, _, response) {
        void Promise.resolve(onValue(url.searchParams.get(name) ?? '', url)).then(() =>
          response.end('Noted.'),
        );
        return undefined;
      },
    },
    where,
  );
  return lab;
}

function ssrfIn(report: Report): string[] {
  return findingsOf(report, 'ssrf').map(({ confidence, severity }) => `${confidence} ${severity}`);
}

function coverageOfSsrf({ coverage }: Report): string[] {
  const rows = coverage.filter(({ checks }) => checks.includes('ssrf'));
  return [...new Set(rows.map(({ status, reason }) => `${status}: ${reason}`))];
}

describe.concurrent('a call', () => {
  test('that a queue makes after the response is waited for', async ({ expect }) => {
    const lab = await blindSite('webhook', (value) => void setTimeout(() => fetched(value), 700));
    expect(ssrfIn(await scan(lab.origin, quick))).toEqual(['confirmed high']);
  });

  test('from a gateway that opens every URL is no flaw of the input', async ({ expect }) => {
    const lab = await blindSite('v', (_, url) => Promise.all([...url.searchParams.values()].map(fetched)));
    expect(ssrfIn(await scan(lab.origin, quick))).toEqual([]);
  });

  test('that comes only after a crash and a resume still finds its probe', async ({ expect }) => {
    let first: string | undefined;
    let run = 1;
    const held: (() => void)[] = [];
    // The time-based probes come last, and keep the scan waiting here.
    const lab = await blindSite('v', (value) => {
      if (value.startsWith('http://')) {
        first ??= value;
        return value === first || fetched(value);
      }
      return /sleep/i.test(value) && run < 3 ? new Promise<void>((go) => held.push(go)) : undefined;
    });
    const cli = new Cli();
    const running = cli.run(['scan', lab.origin, ...QUICK, '--timeout', 120]);
    await waitFor('the last probes', () => held.length > 0);
    await waitFor(
      'their commit',
      async () => (await cli.json(['scans', 'list']))[0].requests >= lab.requests.length - 1,
    );
    running.kill('SIGKILL');
    await running;

    [run, held.length] = [2, 0];
    const resumed = cli.json(['scans', 'resume']);
    await waitFor('the same probes', () => held.length > 0);
    expect(await fetched(first!)).toContain('reply');
    run = 3;
    for (const go of held) go();
    expect(ssrfIn(await resumed)).toEqual(['confirmed high']);
  }, 90_000);

  test('by DNS alone shows a lookup, where a zone is delegated', async ({ expect }) => {
    const [port, dnsPort] = [await freePort(), await freePort()];
    const resolver = new Resolver({ timeout: 1000, tries: 1 });
    resolver.setServers([`127.0.0.1:${dnsPort}`]);
    const answers = new Set<string>();
    const lab = await blindSite('v', async (value) => {
      if (!value.startsWith('http://')) return;
      for (const name of [new URL(value).hostname.toUpperCase(), 'elsewhere.test'])
        answers.add(await resolver.resolve4(name).then(String, ({ code }) => code));
    });
    const report = await scan(lab.origin, {
      ...quick,
      callback: `127.0.0.1:${port}`,
      callback_zone: `cb.lab.test:${dnsPort}`,
    });
    expect(ssrfIn(report)).toEqual(['likely medium']);
    expect([...answers]).toEqual(['127.0.0.1', 'EREFUSED']);
  });
});

describe.concurrent('the port', () => {
  test('serves two scans at once', async ({ expect }) => {
    const [cli, callback] = [new Cli(), `127.0.0.1:${await freePort()}`];
    let release = () => {};
    const released = new Promise<void>((go) => (release = go));
    const holder = await blindSite('v', (value) => released.then(() => fetched(value)));
    const holding = cli.scan([holder.origin, ...QUICK, '--callback', callback, '--timeout', 120]);
    await waitFor('the first scan', () => holder.paths().some((path) => path.startsWith('/note')));

    const other = await blindSite('v', fetched);
    expect(ssrfIn(await cli.scan([other.origin, ...QUICK, '--callback', callback]))).toEqual([
      'confirmed high',
    ]);
    release();
    expect(ssrfIn(await holding)).toEqual(['confirmed high']);
  }, 90_000);

  test('of another program is never named to a target, and the scan is incomplete', async ({ expect }) => {
    const [stranger, lab] = [await site({}), await blindSite('v', fetched)];
    const report = await scan(lab.origin, { ...quick, callback: stranger.endpoint });
    expect(stranger.connections).toBe(0);
    expect(report.scan.status).toBe('partial_success');
    expect(coverageOfSsrf(report)).toEqual([
      expect.stringMatching(/^failed: .*another program has the port/),
    ]);
  });
});

test.skipIf(lacks('namespaces'))(
  'beyond loopback its checks are not tested, and the scan is complete',
  async () => {
    const cli = new Cli();
    writeFileSync(join(cli.cwd, 'parapet.yaml'), 'callback: 10.77.0.5:8800');
    const page = `require('http').createServer((_, r) => r.setHeader('content-type', 'text/html').end(_.url === '/' ? '<a href=/a?url=b>a</a>' : _.url.startsWith('/a?') ? 'Noted.' : (r.statusCode = 404, ''))).listen(8080, '10.77.0.5')`;
    writeFileSync(join(cli.cwd, 'site.cjs'), page);
    const through = inNamespace(`ip address add 10.77.0.5/32 dev lo; ${process.execPath} site.cjs &`);
    const report = await cli.scan(['http://10.77.0.5:8080/', ...QUICK, '--wait', 30], { through });
    expect(report.scan.status).toBe('completed');
    expect(coverageOfSsrf(report)).toEqual([expect.stringMatching(/^skipped: Not tested: .*--callback$/)]);
  },
);

test('silence proves a fix only where the target is known to reach the listener', async () => {
  let isFixed = false;
  const [cli, lab] = [new Cli(), await blindSite('v', (value) => isFixed || fetched(value))];
  const [finding] = findingsOf(await cli.scan([lab.origin, ...QUICK]), 'ssrf');
  isFixed = true;
  const [elsewhere] = await cli.json(['retest', finding!.id, '--callback', `192.0.2.1:${await freePort()}`]);
  expect(elsewhere).toMatchObject({
    verdict: 'cannot_tell',
    retest: { reason: expect.stringContaining('can reach') },
  });
  expect(await cli.json(['retest', finding!.id])).toMatchObject([{ verdict: 'fixed' }]);
});

describe('on a server', () => {
  test("only an admin chooses the address, and anyone may use the server's", async () => {
    const callback = `127.0.0.1:${await freePort()}`;
    const [server, lab] = [await testServer({ callback }), await blindSite('v', fetched)];
    await server.allow(lab.origin);
    const [user, admin] = [await server.user(), await server.user({ role: 'admin' })];
    const order = { targets: [lab.origin], ...quick };
    expect(await statusOf(user.call('startScan', { ...order, callback: '192.0.2.1:8800' }))).toBe(403);
    expect(await admin.call('previewScan', { ...order, callback: '192.0.2.1:8800' })).toMatchObject({
      callback: '192.0.2.1:8800',
    });

    const { id } = await finished(user, await user.call('startScan', { ...order, callback }));
    expect(ssrfIn(await user.call('getResults', { id }))).toEqual(['confirmed high']);
  });

  test.skipIf(lacks('postgres'))(
    "the parts of a scan get their calls from the server's listener",
    async () => {
      const [callback, databaseUrl] = [`127.0.0.1:${await freePort()}`, (await postgres()).url()];
      const server = await testServer({ callback, databaseUrl, runsScans: false });
      await Promise.all([1, 2].map(() => workerProcess(server, databaseUrl)));
      const labs = await Promise.all(
        [2, 3].map((last) => blindSite('v', fetched, { host: `127.0.0.${last}` })),
      );
      const admin = await server.user({ role: 'admin' });
      const order = { targets: labs.map(({ origin }) => origin), ...quick, callback };
      const { id } = await finished(admin, await admin.call('startScan', order));
      expect(ssrfIn(await admin.call('getResults', { id }))).toEqual(['confirmed high', 'confirmed high']);
    },
    90_000,
  );
});
