import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { sql } from 'kysely';
import { expect, test } from 'vitest';
import type { Report } from '../../src/index.js';
import { certificate } from '../labs/certificates.js';
import { file, nginx, redis, sshd } from '../labs/daemons.js';
import { FAR_HOST, FAR_HOST_NEEDS, farHost } from '../labs/far-host.js';
import { freePort } from '../labs/ports.js';
import { shop } from '../labs/shop.js';
import { manyFlaws, nucleiLines } from '../labs/tool-reports.js';
import { BIN, Cli, inNamespace } from '../support/cli.js';
import { lacks } from '../support/programs.js';
import { clientOf, finished, testServer, tokenOf } from '../support/server.js';

test.concurrent('eight processes and the server write to one SQLite folder at once, and lose nothing', async () => {
  const cli = new Cli();
  const server = await testServer({ home: cli.home });
  const grant = await server.anonymous.call('redeemLink', { token: tokenOf(await server.ownerLink()) });
  const owner = clientOf(server.url, grant.access_token!);
  const labs = await Promise.all(Array.from({ length: 5 }, () => shop(['search', 'greeting'])));
  const results = (index: number) =>
    file(
      'results.jsonl',
      nucleiLines(Array.from({ length: 300 }, (_, at) => ({ host: `h${at}.i${index}.test` }))),
    );

  let isOver = false;
  const processes = Promise.all([
    ...labs.slice(1).map(({ origin }) => cli.run(['scan', origin, '--steps', 'xss_scan'])),
    ...[0, 1, 2, 3].map((index) => cli.run(['import', results(index), '--project', 'default'])),
  ]).finally(() => {
    isOver = true;
  });
  const queued = await owner.call('startScan', { target: labs[0]!.origin, modules: ['xss_scan'] });
  let added = 0;
  while (!isOver) {
    await owner.call('addFinding', { title: `Seen ${++added}`, severity: 'low', location: 'a.test' });
    await new Promise((resolve) => setTimeout(resolve, 100));
  }

  expect((await processes).map(({ exitCode, stderr }) => exitCode && stderr)).toEqual(Array(8).fill(0));
  expect((await finished(owner, queued)).status).toBe('completed');
  expect((await owner.call('getStatistics', {})).total_findings).toBe(5 * 2 + 4 * 300 + added);
  const { rows } = await sql`select count(*) as count from findings`.execute(server.db);
  expect(rows).toEqual([{ count: 5 * 2 + 4 * 300 + added }]);
  expect((await sql`pragma integrity_check`.execute(server.db)).rows).toEqual([{ integrity_check: 'ok' }]);
});

test
  .skipIf(lacks('namespaces'))
  .concurrent('a full disk gives a clear error, and leaves the store intact', async () => {
    const cli = new Cli();
    const [few, many] = [
      file('few.jsonl', nucleiLines(manyFlaws(5))),
      file('many.jsonl', nucleiLines(manyFlaws(2000))),
    ];
    const script = `
    parapet() { "${process.execPath}" "${BIN}" "$@"; }
    step() { name=$1; shift; parapet "$@" > $name.out 2> $name.err; echo $? > $name.code; }
    mount -t tmpfs -o size=40m disk "$PARAPET_HOME" || exit 1
    head -c 37M /dev/zero > "$PARAPET_HOME/filler"
    step first import ${few}
    step midway import ${many}
    head -c 8M /dev/zero >> "$PARAPET_HOME/filler"
    step full findings add --title Late --severity low --location a.test
    step backup backup "$PARAPET_HOME/all.backup"
    rm "$PARAPET_HOME/filler"
    ls "$PARAPET_HOME" > files.out
    step after findings list -f json
    step again import ${many} -f json`;
    await cli.run([], { through: [...inNamespace('', ['--mount']), 'sh', '-c', script, 'sh'] });
    const left = (name: string) => readFileSync(join(cli.cwd, name), 'utf8');

    for (const step of ['midway', 'full', 'backup']) {
      expect(left(`${step}.err`), step).toMatch(/^Error: .*disk.* is full/m);
      expect(left(`${step}.code`).trim()).toBe('1');
    }
    expect(left('files.out')).not.toMatch(/backup/);
    expect(JSON.parse(left('after.out'))).toHaveLength(5);
    expect(JSON.parse(left('again.out')).findings).toHaveLength(2000);
  });

test.skipIf(lacks(...FAR_HOST_NEEDS, 'nginx', 'sshd', 'redis-server')).concurrent(
  'with 50 ms of delay each way and 2% loss, the ports and findings are those of a clean link',
  async () => {
    const lab = await shop(['search', 'redirect', 'csp']);
    const [tls, ssh, cache] = [await freePort(), await freePort(), await freePort()];
    await nginx([{ port: tls, identities: [await certificate()] }]);
    await Promise.all([sshd(ssh), redis(cache)]);
    const open = [lab.port, tls, ssh, cache];

    async function across(link: { delayMs: number; lossPercent?: number }) {
      const args = [
        FAR_HOST,
        '-p',
        `1-400,${open}`,
        '--steps',
        'port_scan,ssl_analysis,web_security_advanced,xss_scan',
      ];
      const report: Report = await new Cli().scan(args, { through: await farHost(open, link) });
      return {
        status: report.scan.status,
        ports: report.ports.map(({ port, service, version }) => [port, service, version]),
        suites: report.tls.map(({ protocols }) => protocols),
        findings: report.findings.map(({ fingerprint, title }) => `${title} ${fingerprint}`).sort(),
      };
    }
    const [clean, lossy] = await Promise.all([
      across({ delayMs: 0 }),
      across({ delayMs: 50, lossPercent: 2 }),
    ]);
    expect(clean).toMatchObject({ status: 'completed', ports: { length: 4 }, suites: { length: 1 } });
    expect(clean.findings.join()).toMatch(/scripting/i);
    expect(lossy).toEqual(clean);
  },
  180_000,
);
