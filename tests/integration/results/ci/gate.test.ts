import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { applyPolicy } from '../../../../src/core/results/ci/policy.js';
import type { Report } from '../../../../src/index.js';
import { freePort } from '../../../labs/ports.js';
import { type Flaw, shop } from '../../../labs/shop.js';
import { Cli } from '../../../support/cli.js';
import { waitFor } from '../../../support/resources.js';

const STEPS = ['--steps', 'web_crawl,xss_scan,vuln_scan,web_security_advanced'];
const KNOWN: Flaw[] = ['search', 'redirect', 'env', 'csp', 'listing'];

async function gated(cli: Cli, args: string[]) {
  const { stdout, stderr, exitCode } = await cli.run(['scan', ...args, '-f', 'json']);
  const report: Report = JSON.parse(stdout);
  const of = (change: string) =>
    report.findings.filter((finding) => finding.change === change).map(({ check }) => check);
  return { exitCode, stderr, report, of };
}

describe('previews of one application', () => {
  test('fail only on what is new, with a baseline and no stored state', async () => {
    const main = new Cli();
    await main.scan([(await shop(KNOWN)).origin, ...STEPS, '--asset', 'shop', '-o', 'baseline.json']);
    const baseline = join(main.cwd, 'baseline.json');
    // As a Windows shell saves it.
    writeFileSync(baseline, `\ufeff${readFileSync(baseline, 'utf8').replaceAll('\n', '\r\n')}`, 'utf16le');
    const preview = async (flaws: Flaw[], host: string) =>
      gated(new Cli(), [
        (await shop(flaws, { host })).origin,
        ...STEPS,
        '--asset',
        'shop',
        '--ephemeral',
        '--baseline',
        baseline,
        '--fail-on',
        'low',
      ]);

    const same = await preview(KNOWN, '127.0.0.2');
    expect([same.exitCode, same.of('new'), same.of('unchanged').length]).toEqual([0, [], KNOWN.length]);
    const worse = await preview([...KNOWN, 'greeting'], '127.0.0.3');
    expect([worse.exitCode, worse.of('new'), worse.report.gate!.failing.length]).toEqual([
      2,
      ['reflected-xss'],
      1,
    ]);
    expect(worse.stderr).toContain('Failed on 1 new finding');
    const better = await preview(['redirect', 'env', 'csp', 'listing'], '127.0.0.4');
    expect([better.exitCode, better.of('resolved')]).toEqual([0, ['reflected-xss']]);
  });

  test('are retested where they now are, and an ephemeral one leaves the project alone', async () => {
    const [cli, first] = [new Cli(), await shop(['search', 'csp'])];
    await cli.scan([first.origin, ...STEPS, '--asset', 'shop']);
    const before = await cli.json(['findings', 'list']);
    const connections = first.connections;
    const moved = await shop(['greeting', 'csp'], { host: '127.0.0.2' });

    const preview = await gated(cli, [moved.origin, ...STEPS, '--asset', 'shop', '--ephemeral']);
    expect([preview.of('new'), preview.of('resolved')]).toEqual([['reflected-xss'], ['reflected-xss']]);
    expect(await cli.json(['findings', 'list'])).toEqual(before);

    const release = await gated(cli, [moved.origin, ...STEPS, '--asset', 'shop']);
    expect([release.of('new'), release.of('resolved')]).toEqual([['reflected-xss'], ['reflected-xss']]);
    expect(
      (await cli.json(['findings', 'list', '--status', 'open'])).map(
        ({ location }: any) => new URL(location).origin,
      ),
    ).toEqual([moved.origin, moved.origin]);
    expect(first.connections).toBe(connections);
  });

  test('a scan without the name closes none of its findings', async () => {
    const [cli, app] = [new Cli(), await shop(['csp'])];
    await cli.scan([app.origin, '--steps', 'web_crawl', '--asset', 'shop']);
    await cli.scan([app.origin, '--steps', 'web_crawl']);
    expect(await cli.json(['findings', 'list'])).toMatchObject([{ status: 'open' }, { status: 'open' }]);
  });

  test('--wait outlasts a closed port and a 503, and gives up as incomplete', async () => {
    const [cli, port] = [new Cli(), await freePort()];
    const args = [`http://127.0.0.1:${port}`, '--steps', 'web_crawl', '--wait'];
    expect(await gated(cli, [...args, '0.5'])).toMatchObject({
      exitCode: 3,
      stderr: expect.stringContaining('Still not ready'),
    });

    const waiting = gated(cli, [...args, '60']);
    await waitFor('the scan', async () => (await cli.json(['scans', 'list']))[0].status === 'running');
    const app = await shop(['csp'], { port });
    app.intercept = () => (app.requests.length <= 6 ? { status: 503 } : undefined);
    expect(await waiting).toMatchObject({ exitCode: 0, report: { findings: { length: 1 } } });
  });
});

describe('the gate', () => {
  test('passes over a suppression until it expires', async () => {
    const [cli, app] = [new Cli(), await shop(['search', 'greeting'])];
    const run = (...entries: string[]) => {
      writeFileSync(
        join(cli.cwd, 'parapet.yaml'),
        `asset: shop\nfail_on: high\nsteps: xss_scan\nsuppressions:\n${entries.map((entry) => `  - { ${entry} }\n`).join('')}`,
      );
      return gated(cli, [app.origin]);
    };
    const search = 'check: reflected-xss, location: shop/search, reason: Sandboxed';
    const one = await run(`${search}, expires: 2999-01-01`);
    expect([one.exitCode, one.report.findings.map(({ suppression }) => suppression?.reason)]).toEqual([
      2,
      [undefined, 'Sandboxed'],
    ]);

    const greeting = `fingerprint: "${one.report.findings[0]!.fingerprint}", reason: Known, expires: 2999-01-01`;
    expect((await run(`${search}, expires: 2999-01-01`, greeting)).exitCode).toBe(0);
    expect(await run(`${search}, expires: 2020-01-01`, greeting)).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining('expired on 2020-01-01'),
    });
  });

  test('refuses a bad suppression or baseline before anything is sent', async () => {
    const [cli, app] = [new Cli(), await shop([])];
    const refusal = async (...args: string[]) => (await cli.run(['scan', app.origin, ...args])).stderr;
    for (const [content, message] of [
      ['', 'empty'],
      ['{"schema": 1, "find', 'cut short'],
      ['[]', 'no report'],
    ] as const) {
      writeFileSync(join(cli.cwd, 'old.json'), content);
      expect(await refusal('--baseline', 'old.json')).toContain(message);
    }
    expect(await refusal('127.0.0.2:1', '--asset', 'shop')).toContain('one application');
    writeFileSync(
      join(cli.cwd, 'parapet.yaml'),
      'suppressions:\n  - { check: csrf, expires: 2999-01-01 }\n  - { check: csrf, reason: Known }',
    );
    expect(await refusal()).toMatch(/entry 1, reason: a reason is required.*entry 2, expires/);
    expect(app.connections).toBe(0);
  });

  test('counts a possible finding only when asked to', async () => {
    const seen = await new Cli().scan([(await shop(['csp'])).origin, '--steps', 'web_crawl']);
    const report = {
      ...seen,
      findings: seen.findings.map((finding) => ({ ...finding, confidence: 'possible' as const })),
    };
    expect(applyPolicy(report, { failOn: 'info' }).report.gate!.failing).toEqual([]);
    expect(applyPolicy(report, { failOn: 'info', failsOnPossible: true }).report.gate!.failing).toHaveLength(
      1,
    );
  });
});
