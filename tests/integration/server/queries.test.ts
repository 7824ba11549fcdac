import { validate } from '@scalar/openapi-parser';
import { Kysely, sql } from 'kysely';
import { beforeAll, describe, expect, test } from 'vitest';
import { localApi } from '../../../src/core/api/local.js';
import { openStore } from '../../../src/core/api/open-store.js';
import { migrate } from '../../../src/core/platform/store/migrate.js';
import { MIGRATIONS } from '../../../src/core/platform/store/migrations/index.js';
import { sqliteDialect } from '../../../src/core/platform/store/sqlite.js';
import { Vault } from '../../../src/core/platform/store/vault.js';
import { DAY_MS, dayOf } from '../../../src/core/shared/catalogue/units.js';
import {
  CALL_NAMES,
  EnterpriseClient,
  type Finding,
  type InputOf,
  ScannerClient,
  SEVERITIES,
} from '../../../src/index.js';
import { shop } from '../../labs/shop.js';
import { manyFlaws, nucleiLines } from '../../labs/tool-reports.js';
import { atEnd, scratchFolder } from '../../support/resources.js';
import {
  DATABASES,
  fileOf,
  finished,
  type Member,
  type TestServer,
  testServer,
  textOf,
} from '../../support/server.js';

describe.for(DATABASES)('pages and figures on $engine', ({ isMissing, url }) => {
  const missing = isMissing();
  const it = test.skipIf(missing);
  let server: TestServer;
  let user: Member;
  let importId: string;
  const everything = async (filter: InputOf<'listFindings'> = {}) =>
    (await user.call('listFindings', { ...filter, limit: 1000 })).findings;

  beforeAll(async () => {
    if (missing) return;
    server = await testServer({ databaseUrl: await url() });
    user = await server.user();
    expect(await user.call('getStatistics', {})).toMatchObject({
      total_findings: 0,
      success_rate: null,
      risk_score: null,
    });
    importId = (await user.call('importResults', {}, fileOf(nucleiLines(manyFlaws(250))))).scan.id;
    const ids = (await everything()).map(({ id }) => id);
    await user.call('triageFindings', { findings: ids.slice(0, 10), status: 'false_positive' });
    await user.call('triageFindings', {
      findings: ids.slice(45, 60),
      status: 'investigating',
      assignee: 'Web team',
    });
    await user.call('triageFindings', {
      findings: ids.slice(-3),
      severity: 'critical',
      reason: 'It holds the keys',
    });
  });

  it('every page, order and filter agrees with the whole list', async () => {
    const all = await everything();
    const rank = (finding: Finding) => SEVERITIES.indexOf(finding.severity);
    const cases: [InputOf<'listFindings'>, (finding: Finding) => boolean][] = [
      [{}, () => true],
      [{ severity: ['critical'] }, ({ severity }) => severity === 'critical'],
      [
        { status: ['open'], severity: ['high', 'low'] },
        (one) => one.status === 'open' && [1, 3].includes(rank(one)),
      ],
      [{ status: ['investigating', 'false_positive'] }, ({ status }) => status !== 'open'],
      [{ search: 'KIND 4' }, ({ title }) => title.includes('kind 4')],
      [{ assignee: 'web team' }, ({ assignee }) => assignee !== null],
      [{ host: 'host1.example.test' }, ({ location }) => location.includes('host1.')],
    ];
    for (const [filter, fits] of cases) {
      const wanted = all.filter(fits).map(({ id }) => id);
      const { findings, total } = await user.call('listFindings', { ...filter, page: 2, limit: 7 });
      expect([total, findings.map(({ id }) => id)], JSON.stringify(filter)).toEqual([
        wanted.length,
        wanted.slice(7, 14),
      ]);
      expect(total).toBeGreaterThan(14);
    }
    expect(all.map(({ status }) => status === 'false_positive').indexOf(true)).toBe(240);
    expect((await everything({ sort: 'severity', order: 'desc' })).map(rank)).toEqual(
      all.map(rank).sort().reverse(),
    );
    expect(await everything({ search: '%\0' })).toEqual([]);
    expect(await user.call('listFindings', { page: 99 })).toMatchObject({ findings: [], total: 250 });
  });

  it('the figures follow triage, deletion and restoring', async () => {
    const open = { critical: 43, high: 50, medium: 50, low: 50, info: 47 };
    const figures = {
      total_findings: 250,
      open_findings: 240,
      critical_vulnerabilities: 43,
      open_by_severity: open,
      total_assets: 5,
      risk_level: 'CRITICAL',
    };
    expect(await user.call('getStatistics', {})).toMatchObject({
      ...figures,
      by_status: { investigating: 15, false_positive: 10 },
    });
    expect((await user.call('getScan', { id: importId })).finding_counts).toEqual({ ...open, critical: 53 });
    expect((await user.call('getRiskTrends', { days: 2 })).trends).toMatchObject([
      { open: 0 },
      { date: dayOf(), open: 240, by_severity: open },
    ]);
    expect((await user.call('getThreatOverview', {})).top_checks[0]).toMatchObject({
      count: 5,
      severity: 'critical',
    });
    expect(await user.call('getAssetOverview', {})).toMatchObject({
      total_assets: 5,
      by_worst_severity: { critical: 4, high: 1 },
    });
    expect(await user.call('listTargets', { limit: 2, page: 2 })).toMatchObject({
      total: 5,
      targets: [{ hostname: 'host2.example.test', known_vulnerabilities: 50 }, {}],
    });
    expect(await user.call('getSiteFigures', {})).toEqual({
      targets_scanned: 5,
      vulnerabilities_found: 240,
      accuracy_rate: 96,
      average_scan_seconds: null,
    });

    await user.call('deleteScan', { id: importId });
    expect(await user.call('getStatistics', {})).toMatchObject({
      total_findings: 0,
      total_assets: 0,
      risk_score: null,
    });
    await user.call('restoreScan', { id: importId });
    expect(await user.call('getStatistics', {})).toMatchObject(figures);
  });

  it('searches descriptions, and triages all that a filter matches or none', async () => {
    const triager = await server.user();
    await triager.call('importResults', {}, fileOf(nucleiLines(manyFlaws(600))));
    const odd = { title: 'Odd', severity: 'low', location: 'a.test', remediation: 'Only advice' } as const;
    await triager.call('addFinding', { ...odd, description: 'In C:\\users\\u0000 a "100%" \0 \ud800 leak' });
    const count = async (filter: InputOf<'listFindings'>) =>
      (await triager.call('listFindings', filter)).total;
    expect(await triager.call('listFindingSources', {})).toEqual({ sources: ['manual', 'nuclei'] });
    expect(await count({ search: 'is flawed' })).toBe(0);
    const searches = { 'IS FLAWED': 600, 'a "100%"': 1, 'c:\\users': 1, 'kind 49': 12, 'only advice': 0 };
    for (const [search, total] of Object.entries(searches))
      expect(await count({ search, full_text: true }), search).toBe(total);

    const filter = { source: 'nuclei' };
    await triager.call('triageMatching', { filter: { severity: ['high'] }, status: 'resolved' });
    await expect(
      triager.call('triageMatching', { filter, at_most: 599, status: 'false_positive' }),
    ).rejects.toThrow('matches 600 findings by now');
    await expect(triager.call('triageMatching', { filter, status: 'accepted' })).rejects.toThrow(
      'until a date',
    );
    const wish = { filter, at_most: 600, status: 'resolved', assignee: 'Ops', reason: 'Rebuilt' } as const;
    expect(await triager.call('triageMatching', wish)).toEqual({ count: 600 });
    expect([
      await count({ status: ['resolved'], assignee: 'ops' }),
      await count({ status: ['open'] }),
    ]).toEqual([600, 1]);
    const storyOf = async (severity: Finding['severity']) => {
      const { findings } = await triager.call('listFindings', { ...filter, severity: [severity], limit: 1 });
      const { history } = await triager.call('getFinding', { id: findings[0]!.id });
      return history.slice(1).map(({ value, note }) => [value, note]);
    };
    expect(await storyOf('critical')).toEqual([
      ['resolved', 'Not verified: Rebuilt'],
      ['Ops', null],
    ]);
    expect(await storyOf('high')).toEqual([
      ['resolved', 'Not verified'],
      ['Ops', null],
      [null, 'Rebuilt'],
    ]);
    expect((await user.call('listFindings', { assignee: 'ops' })).total).toBe(0);
  });

  it("each day's risk is what the dashboard showed at its end", async () => {
    const owner = await server.user();
    const { id: project } = await owner.call('getProject', {});
    const ofProject = server.db.selectFrom('findings').select('id').where('project_id', '=', project);
    const triage = (filter: InputOf<'triageMatching'>['filter'], status: Finding['status']) =>
      owner.call('triageMatching', { filter, status });
    const days = [
      async () => {},
      () => owner.call('addFinding', { title: 'First', severity: 'medium', location: 'a.test' }),
      () => owner.call('importResults', {}, fileOf(nucleiLines(manyFlaws(300)))),
      () => triage({ severity: ['critical'] }, 'investigating'),
      () => triage({ severity: ['critical', 'high'] }, 'resolved'),
      () => triage({ source: 'nuclei' }, 'open').then(() => triage({}, 'false_positive')),
      () => triage({ search: 'kind 3', host: 'host0.example.test' }, 'open'),
    ];
    const shown = [];
    for (const [index, work] of days.entries()) {
      await work();
      const date = dayOf(Date.now() - (days.length - 1 - index) * DAY_MS);
      const {
        open_findings: open,
        open_by_severity: by_severity,
        risk_score,
        risk_level,
      } = await owner.call('getStatistics', {});
      shown.push({ date, open, by_severity, risk_score, risk_level });
      const moved = (column: string) => sql<string>`cast(${date} as text) || substr(${sql.ref(column)}, 11)`;
      await server.db
        .updateTable('finding_history')
        .set({ at: moved('at') })
        .where('finding_id', 'in', ofProject)
        .where('at', '>', dayOf())
        .execute();
      await server.db
        .updateTable('findings')
        .set({ first_seen_at: moved('first_seen_at') })
        .where('project_id', '=', project)
        .where('first_seen_at', '>', dayOf())
        .execute();
    }
    expect(shown.map(({ risk_level }) => risk_level)).toEqual([
      null,
      'MEDIUM',
      'CRITICAL',
      'CRITICAL',
      'MEDIUM',
      'LOW',
      'CRITICAL',
    ]);
    expect((await owner.call('getRiskTrends', { days: days.length })).trends).toEqual(shown);
    expect((await owner.call('getRiskTrends', { days: 4 })).trends).toEqual(shown.slice(-4));
  });

  it('the two clients cover the paths of both services', async () => {
    const lab = await shop(['search', 'csp']);
    await server.allow(lab.origin);
    const options = {
      baseUrl: server.url,
      token: (await (await server.user()).call('createToken', { name: 'ci' })).token,
    };
    const [scanner, enterprise] = [new ScannerClient(options), new EnterpriseClient(options)];
    atEnd(() => Promise.all([scanner.close(), enterprise.close()]));

    const { job_id, scan_id } = await enterprise.startScan(lab.origin, 'web');
    expect(job_id).toBe(scan_id);
    expect((await scanner.getActiveScans()).scans).toMatchObject([{ id: job_id }]);
    for await (const _ of await scanner.watch(job_id));
    const report = await scanner.getResults(job_id);
    expect(await scanner.getDirectResults(job_id)).toEqual(report);
    expect(JSON.parse(await textOf(await scanner.getFile(job_id, 'report.json')))).toEqual(report);
    expect(await scanner.getStatus(job_id)).toMatchObject({
      status: 'completed',
      progress: 100,
      hostname: '127.0.0.1',
    });
    expect(
      await enterprise.getScans({ search: `${lab.port}`, status: ['completed'], sort: 'target' }),
    ).toMatchObject({
      total: 1,
      completed_today: 1,
      scans: [{ target: `${lab.origin}/`, findings: report.findings.length }],
    });
    expect((await scanner.getTargets()).targets).toMatchObject([
      { hostname: '127.0.0.1', known_vulnerabilities: report.findings.length },
    ]);
    const overview = await scanner.call('getScanOverview', { id: job_id });
    expect(await scanner.getStatsOverview()).toMatchObject({
      total_scans: 1,
      success_rate: 100,
      risk_score: overview.risk!.overall_risk_score,
    });
    expect((await enterprise.getRecentFindings({ limit: 1 })).findings).toMatchObject([{ scan_id }]);

    const kept = await enterprise.generateReport({ scan_id, format: 'markdown' });
    lab.flaws.clear();
    const xss = report.findings.find(({ check }) => check.includes('xss'))!;
    expect((await enterprise.generatePoc(xss.id)).outcome).toBe('Not reproduced');
    expect((await enterprise.getReports()).reports).toEqual([kept]);
    const text = await textOf(await enterprise.call('getStoredReport', { id: kept.id }));
    expect([Buffer.byteLength(text), text.includes(xss.title)]).toEqual([kept.size, true]);
    await finished(scanner, await scanner.startScan({ target: lab.origin, modules: ['web_crawl'] }));
    expect((await enterprise.getScans({ sort: 'status', kind: ['scan'] })).total).toBe(2);
  });

  it('a NUL in any text is no error', async () => {
    const odd = 'a\0b';
    for (const call of [
      () => user.call('getProject', { project: odd }),
      () => user.call('getAttachment', { id: odd }),
      () => user.call('getStoredReport', { id: odd }),
      () => user.call('revokeToken', { id: odd }),
      () => user.call('getFinding', { id: odd, scan: importId }),
    ]) {
      await expect(call()).rejects.toMatchObject({ status: 404 });
    }
    await expect(server.anonymous.call('signIn', { email: odd, password: odd })).rejects.toMatchObject({
      status: 401,
    });
    expect(
      (await user.call('listFindings', { host: odd, check: odd, assignee: odd, source: odd })).total,
    ).toBe(0);
  });
});

test('the OpenAPI document is valid, and describes every call', async () => {
  const document: any = await (await testServer()).anonymous.call('getOpenApi', {});
  expect(await validate(structuredClone(document))).toMatchObject({ valid: true });
  const operations = Object.values(document.paths).flatMap((methods: any) => Object.values(methods)) as any[];
  expect(operations.map(({ operationId }) => operationId).sort()).toEqual(CALL_NAMES.toSorted());
  expect(
    document.paths['/api/v1/scan/start'].post.requestBody.content['application/json'].schema.properties,
  ).toHaveProperty('scan_type');
  expect(document.components.schemas.listFindingsReply.properties.findings.items).toEqual({
    $ref: '#/components/schemas/ListedFinding',
  });
});

test("what a data folder held before it had accounts is the owner's", async () => {
  const home = scratchFolder();
  const old = new Kysely<any>({ dialect: await sqliteDialect(`${home}/parapet.db`) });
  await migrate(old, 'sqlite', {
    vault: new Vault(`${home}/secret.key`),
    migrations: MIGRATIONS.slice(0, 1),
  });
  const [rules, due, at] = [
    '{"allow":[],"hours":[],"timezone":"UTC"}',
    '{"critical":7,"high":30,"medium":90,"low":180,"info":null}',
    new Date().toISOString(),
  ];
  await sql`insert into projects values ('p', 'Acme', 'acme', '', ${rules}, ${due}, '{}', ${at})`.execute(
    old,
  );
  await sql`insert into findings values ('f', 'p', 'v1:a', 'c', null, 'T', 'a.test', 'a.test', null, 1, null, null,
    'resolved', 0, null, null, null, ${at}, ${at})`.execute(old);
  await sql`insert into sightings values ('s', 'f', null, 'manual', ${at}, 'new', 'high', '{}')`.execute(old);
  await old.destroy();

  const store = await openStore({ home });
  atEnd(store.close);
  const api = await localApi(store);
  expect(await api.call('getProject', { project: 'acme' })).toMatchObject({ id: 'p', is_own: true });
  expect(await api.call('getStatistics', { project: 'acme' })).toMatchObject({
    by_status: { resolved: 1 },
    total_assets: 1,
  });
});

test('a read goes on while a write waits for another process', async () => {
  const server = await testServer();
  const user = await server.user();
  await user.call('getProject', {});
  let writing: Promise<unknown> | undefined;
  await server.db.transaction().execute(async () => {
    writing = user.call('createProject', { name: 'waits' });
    for (let time = 0; time < 5; time++) expect((await user.call('listFindings', {})).total).toBe(0);
  });
  expect(await writing).toMatchObject({ name: 'waits' });
});
