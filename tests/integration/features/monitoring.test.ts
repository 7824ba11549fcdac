import { hostname, uptime } from 'node:os';
import { beforeAll, describe, expect, test } from 'vitest';
import { storeAlerts } from '../../../src/core/features/integrations/store-alerts.js';
import { addSamples } from '../../../src/core/features/monitoring/samples.js';
import { now } from '../../../src/core/platform/store/sql.js';
import { runQueuedScan } from '../../../src/core/results/scans/run-queued.js';
import { submitScan } from '../../../src/core/results/scans/submit.js';
import { DAY_MS } from '../../../src/core/shared/catalogue/units.js';
import { EnterpriseClient, type ScanRequest } from '../../../src/index.js';
import { certificate } from '../../labs/certificates.js';
import { file } from '../../labs/daemons.js';
import { feed, kevOf } from '../../labs/feeds.js';
import { freePort } from '../../labs/ports.js';
import { greeter, site } from '../../labs/servers.js';
import { elasticLab } from '../../labs/siems.js';
import { Cli } from '../../support/cli.js';
import { estateIn } from '../../support/jobs.js';
import { atEnd } from '../../support/resources.js';
import { DATABASES, installation, testServer } from '../../support/server.js';

describe.for(DATABASES)('monitoring and warnings on $engine', ({ isMissing, url }) => {
  const missing = isMissing();
  const it = test.skipIf(missing);
  let base: Awaited<ReturnType<typeof installation>>;
  beforeAll(async () => {
    if (!missing) base = await installation({ databaseUrl: await url() });
  });

  async function scan(project: string, request: Partial<ScanRequest>) {
    const id = await submitScan(base.store, { project, targets: [], ...request });
    await runQueuedScan(base.store, id);
  }

  it('follows services from up to down and back, with one warning, and touches only what is monitored', async () => {
    const { call, run, warnings } = await estateIn(base);
    const [web, shell, other] = [
      await greeter(''),
      await greeter(''),
      await greeter('', { host: '127.0.0.2' }),
    ];
    const { id } = await call('createAsset', { target: '127.0.0.1', name: 'Web' });
    await call('createAsset', { target: other.endpoint });
    await base.folder.call('startMonitoring', { assets: [id], ports: `${web.port},${shell.port}` });
    const check = async () => {
      await base.db.updateTable('monitors').set({ due_at: now() }).execute();
      await run('monitors');
      return (await call('listMonitoredAssets')).assets[0];
    };

    const up = await check();
    expect(up).toMatchObject({
      status: 'online',
      connector: null,
      monitor: { services: [{ status: 'running' }, { status: 'running' }] },
    });
    expect(up.monitor.response_ms).toBeGreaterThan(0);
    expect(await call('listAssets', { status: 'online' })).toMatchObject({
      assets: [{ last_seen_at: up.monitor.checked_at }],
      total: 1,
      stats: { total: 2, online: 1 },
    });
    shell.stop();
    expect((await check()).status).toBe('warning');
    web.stop();
    expect([
      (await check()).status,
      (await check()).status,
      (await check()).status,
      (await check()).status,
    ]).toEqual(['warning', 'warning', 'offline', 'offline']);
    expect(await warnings()).toMatchObject([{ type: 'asset_down', asset_name: 'Web', occurrences: 1 }]);
    expect((await call('listAssets')).stats).toMatchObject({ offline: 1, security_alerts: 1 });
    expect((await call('listAssets', { sort: 'last_seen_at' })).assets).toMatchObject([
      { last_seen_at: null },
      { id, last_seen_at: expect.any(String) },
    ]);

    await greeter('', { port: web.port });
    await check();
    expect([await warnings(), (await warnings(['resolved'])).length, other.connections]).toEqual([[], 1, 0]);
  });

  it("takes no placeholder of a SIEM's for an asset", async () => {
    const { project, call, warnings } = await estateIn(base);
    const { settings } = await elasticLab();
    const { id } = await call('createSiemIntegration', { name: 'SOC', provider: 'elastic', settings });
    const siem = await base.db
      .selectFrom('destinations')
      .selectAll()
      .where((eb) => eb.and({ id, project_id: project }))
      .executeTakeFirstOrThrow();
    const places = [['unknown'], ['-', '0.0.0.0'], ['N/A', '224.0.0.251'], ['null', '10.0.0.9']];
    const alert = { category: '', severity: 'high', description: '', at: new Date(), raw: {} } as const;
    await storeAlerts(
      base.db,
      siem,
      places.map(([assetName, destinationIp], index) => ({
        ...alert,
        id: `${index}`,
        title: `Alert ${index}`,
        assetName,
        destinationIp,
      })),
    );
    expect((await call('listAssets')).assets).toMatchObject([{ name: '10.0.0.9' }]);
    expect(await warnings()).toHaveLength(4);
  });

  it('keeps a bounded number of samples, however long it runs', async () => {
    const { id } = await (await estateIn(base)).call('createAsset', { target: 'a.corp.test' });
    const start = Date.now() - 500 * DAY_MS;
    await base.db.transaction().execute(async (trx) => {
      for (let day = 0; day <= 500; day += 2)
        await addSamples(trx, 'connector', new Map([[id, { cpu_usage: 40 }]]), start + day * DAY_MS);
    });
    const kept = await base.db.selectFrom('samples').select('span').where('asset_id', '=', id).execute();
    expect(kept.length).toBeLessThan(195);
    const { history } = await base.folder.call('getAssetPerformance', { id, range: 'year' });
    expect([history.samples.length, history.samples[0]!.means]).toEqual([183, { cpu_usage: 40 }]);
  });

  it('warns of a port only if an earlier scan found it closed, once, until it is closed again', async () => {
    const { project, warnings } = await estateIn(base);
    const [first, later] = [await greeter('SSH-2.0-Lab\r\n'), await freePort()];
    const sweep = () =>
      scan(project, { targets: ['127.0.0.1'], steps: ['port_scan'], ports: `${first.port},${later}` });
    await sweep();
    expect(await warnings()).toEqual([]);
    const opened = await greeter('SSH-2.0-Lab\r\n', { port: later });
    await sweep();
    await sweep();
    expect(await warnings()).toMatchObject([
      { type: 'new_open_port', affected_services: [`ssh:${later}`], occurrences: 1, asset_name: '127.0.0.1' },
    ]);
    opened.stop();
    await sweep();
    expect(await warnings()).toEqual([]);
  });

  it('warns of a certificate near its end, until a renewed one is seen', async () => {
    const { project, warnings, run } = await estateIn(base);
    const port = await freePort();
    for (const [days, expected] of [
      [5, [{ type: 'certificate_expiry' }]],
      [200, []],
    ] as const) {
      const lab = await site({ '/': 'Hello' }, { port, tls: await certificate({ valid: [-100, days] }) });
      await scan(project, { targets: [lab.origin], steps: ['ssl_analysis'] });
      await run('certificates');
      expect(await warnings()).toMatchObject(expected);
      lab.stop();
    }
  });

  it('warns when KEV comes to list an open finding, joins it, and lets go when that closes', async () => {
    const { report, run, warnings, call } = await estateIn(base);
    await report({ host: 'vpn.corp.test', cves: ['CVE-2031-1234'] }, { host: 'vpn.corp.test', rule: 2 });
    expect(await warnings()).toEqual([]);
    await feed(base.db, kevOf('CVE-2031-1234'));
    await run('exploited');
    await run('exploited');
    const [warning, ...others] = await warnings();
    expect([warning, others]).toMatchObject([
      { type: 'kev_match', indicators: ['CVE-2031-1234'], open_findings: 2, occurrences: 1 },
      [],
    ]);

    await call('updateAsset', { id: warning!.asset_id, criticality: 'critical' });
    const analysis = await base.folder.call('analyzeThreat', { threat_id: warning!.id });
    expect(analysis).toMatchObject({
      priority: 'critical',
      threat: { findings: [{ id: warning!.finding_id }, {}] },
    });
    await base.folder.call('triageFindings', { findings: [warning!.finding_id!], status: 'false_positive' });
    expect(await warnings()).toEqual([]);
  });
});

test('a connector enrols once, reports this machine, and is refused after it is revoked', async () => {
  const server = await testServer();
  const client = new EnterpriseClient({
    baseUrl: server.url,
    token: (await server.user({ tier: 'Enterprise' })).accessToken,
  });
  atEnd(() => client.close());
  const { id, command, asset_id } = await client.deployConnector('db.corp.test');
  const args = [...command.split(' ').slice(1), '--once'];
  const machine = new Cli();
  expect((await machine.run(args)).exitCode).toBe(0);
  expect((await new Cli().run(args)).exitCode).not.toBe(0);

  const { status, metrics } = await client.getConnectorStatus(id);
  expect([status, metrics!.hostname]).toEqual(['connected', hostname()]);
  expect(metrics!.memory_usage).toBeGreaterThan(0);
  expect(metrics!.uptime! / uptime()).toBeCloseTo(1, 0);
  expect((await client.getConnectors()).connectors).toMatchObject([{ id }]);
  expect(await client.getAsset(asset_id)).toMatchObject({
    status: 'online',
    memory_usage: metrics!.memory_usage,
  });
  expect([(await client.getAssets()).total, (await client.getThreats()).total]).toEqual([1, 0]);

  await client.call('revokeConnector', { id });
  expect((await machine.run(['connector', '--once'])).exitCode).not.toBe(0);
  expect(await client.getAsset(asset_id)).toMatchObject({ status: 'unknown', memory_usage: null });
});

test('the command line adds, imports and lists assets', async () => {
  const cli = new Cli();
  await cli.run(['assets', 'add', 'db.corp.test', '--tag', 'prod', '--criticality', 'High']);
  const imported = await cli.run([
    'assets',
    'import',
    file('assets.csv', '\ufeffHost;Owner\r\ndb.corp.test;Data\r\nweb.corp.test;Web\r\n'),
  ]);
  expect(imported.stderr).toContain('1 asset added, 1 updated');
  expect(await cli.json(['assets', 'list', '--tag', 'prod', '--unscanned', 30])).toMatchObject([
    { host: 'db.corp.test', owner: 'Data', criticality: 'high' },
  ]);
});
