import { sql } from 'kysely';
import { beforeAll, describe, expect, test } from 'vitest';
import { needsRetention, retentionJob } from '../../../src/core/features/retention/job.js';
import { fromNow } from '../../../src/core/platform/store/sql.js';
import { DAY_MS } from '../../../src/core/shared/catalogue/units.js';
import { nucleiLines } from '../../labs/tool-reports.js';
import { clientOf, DATABASES, fileOf, statusOf, type TestServer, testServer } from '../../support/server.js';

describe.for(DATABASES)('operations on $engine', ({ isMissing, url }) => {
  const it = test.skipIf(isMissing());
  let server: TestServer;
  beforeAll(async () => {
    if (!isMissing()) server = await testServer({ databaseUrl: await url() });
  });

  it('the metrics are real, and their token opens nothing else', async () => {
    const admin = await server.user({ role: 'admin' });
    const { token } = await admin.call('createToken', { name: 'prometheus', scope: 'metrics' });
    const scrape = () => fetch(`${server.url}/metrics`, { headers: { authorization: `Bearer ${token}` } });
    expect(await (await scrape()).text()).toContain('parapet_open_findings{severity="high"} 0\n');

    await admin.call('addFinding', { title: 'Private title', severity: 'high', location: 'a.test' });
    const response = await scrape();
    const text = await response.text();
    expect(response.headers.get('content-type')).toMatch(/^text\/plain; version=0\.0\.4/);
    expect(text).toContain('parapet_open_findings{severity="high"} 1\n');
    expect(text).toContain('parapet_request_duration_seconds_count{call="addFinding",status="200"} 1\n');
    expect(text).toMatch(/^parapet_database_bytes [1-9]\d+$/m);
    expect(text).not.toMatch(/Private title|a\.test|example\.test/);

    expect(await statusOf(clientOf(server.url, token).call('listFindings', {}))).toBe(403);
    expect(await statusOf((await server.user()).call('createToken', { name: 'x', scope: 'metrics' }))).toBe(
      403,
    );
  });

  it('it is ready until a newer version upgrades its database', async () => {
    expect(await server.anonymous.call('getReadiness', {})).toEqual({ status: 'ready' });
    await sql`insert into migrations values (999, 'later', '')`.execute(server.db);
    await expect(server.anonymous.call('getReadiness', {})).rejects.toMatchObject({ status: 503 });
    await sql`delete from migrations where version = 999`.execute(server.db);
  });

  it('retention removes old scans and reports, and keeps what open findings rest on', async () => {
    const { db, folder, store } = server;
    const { id: project } = await folder.call('createProject', { name: 'aged' });
    const ids: string[] = [];
    for (let round = 0; round < 6; round++) {
      const flaws = [{ host: 'a.test' }, ...(round === 1 ? [{ host: 'a.test', rule: 2 }] : [])];
      ids.push((await folder.call('importResults', { project }, fileOf(nucleiLines(flaws)))).scan.id);
    }
    await folder.call('generateReport', { project, format: 'csv' });
    const audited = await db.selectFrom('audit_log').select('id').execute();
    const longAgo = fromNow(-100 * DAY_MS);
    await db.updateTable('scans').set({ finished_at: longAgo }).execute();
    await db.updateTable('reports').set({ created_at: longAgo }).execute();
    await db.updateTable('audit_log').set({ at: longAgo }).execute();
    const left = async () => {
      await retentionJob({ store, signal: new AbortController().signal }, '');
      const scans = await db.selectFrom('scans').select('id').where('project_id', '=', project).execute();
      return [
        scans.map(({ id }) => ids.indexOf(id)).sort(),
        (await folder.call('listReports', { project })).total,
      ];
    };

    expect(await needsRetention(db)).toBe(false);
    await server.set({ retention_scan_days: 101, retention_report_days: 101 });
    expect(await needsRetention(db)).toBe(true);
    expect(await left()).toEqual([[0, 1, 2, 3, 4, 5], 1]);
    await server.set({ retention_scan_days: 99, retention_report_days: 99 });
    expect(await left()).toEqual([[1, 3, 4, 5], 0]);
    expect((await folder.call('listFindings', { project })).total).toBe(2);
    expect(await db.selectFrom('audit_log').select('id').execute()).toEqual(expect.arrayContaining(audited));
  });
});
