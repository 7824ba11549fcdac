import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { sql } from 'kysely';
import { describe, expect, test } from 'vitest';
import { backUp } from '../../../../src/core/features/backup/back-up.js';
import { MIGRATIONS } from '../../../../src/core/platform/store/migrations/index.js';
import { loadPlan } from '../../../../src/core/results/scans/lifecycle.js';
import { postgres } from '../../../labs/daemons.js';
import { Cli } from '../../../support/cli.js';
import { fillEstate, ODD_TEXT } from '../../../support/estate.js';
import { lacks } from '../../../support/programs.js';
import { scratchFolder } from '../../../support/resources.js';
import { clientOf, PASSWORD, statusOf, testServer, textOf } from '../../../support/server.js';

const FIXTURES = resolve('tests/fixtures');
const FILES = ['secret.key', 'site.json'];

/** What `fillEstate` stores, as its users read it back. */
async function expectWhole(home: string, databaseUrl: string, token: string, format: number) {
  const server = await testServer({ home, databaseUrl });
  const lead = clientOf(server.url, token);
  expect(
    await statusOf(server.anonymous.call('signIn', { email: 'lead@example.test', password: PASSWORD })),
  ).toBe(200);
  expect((await server.anonymous.call('getSite', {})).name).toBe('Acme Security');

  const { findings, total } = await lead.call('listFindings', { search: 'search' });
  const finding = await lead.call('getFinding', { id: findings[0]!.id });
  expect([total, (await lead.call('getStatistics', {})).total_findings]).toEqual([1, 63]);
  expect(finding).toMatchObject({
    status: 'investigating',
    check: 'reflected-xss',
    attachments: [{ name: 'proof.bin', size: 4 }],
  });
  expect(finding.history.map(({ note }) => note)).toContain(ODD_TEXT);

  const [scan] = (await lead.call('listScans', { kind: ['scan'] })).scans;
  expect((await lead.call('getResults', { id: scan!.id })).findings).toHaveLength(2);
  expect((await loadPlan(server.store, scan!.id)).headerGrants[0]!.headers[0]!.value).toBe(
    'Bearer made-up-secret',
  );
  expect((await lead.call('listReports', {})).reports).toHaveLength(1);

  expect(await lead.call('getAsset', { id: 'db.corp.test' })).toMatchObject({
    tags: ['prod'],
    owner: 'Data',
    open_warnings: 1,
  });
  expect((await lead.call('listSiemIntegrations', {})).integrations).toMatchObject([
    { name: 'SOC', secrets: ['api_key'], deliveries: { waiting: 1 } },
  ]);
  expect((await lead.call('listSiemEvents', {})).total).toBe(2);
  expect((await lead.call('listSchedules', {})).schedules).toMatchObject([
    { name: 'Weekly', tags: ['prod'] },
  ]);
  const [snapshot] = (await lead.call('listSnapshots', {})).snapshots;
  expect(await textOf(await lead.call('downloadSnapshot', { id: snapshot!.id, format: 'csv' }))).toContain(
    'conduct.txt',
  );
  const { frameworks } = await lead.call('getCompliance', {});
  const [file] = frameworks.flatMap(({ requirements }) => requirements.flatMap(({ files }) => files));
  await lead.call('updateRequirement', { framework: 'soc2', requirement: 'CC1.1', remove_files: [file!.id] });
  expect(await textOf(await lead.call('getEvidenceFile', { id: file!.id }))).toBe('Be good');
  expect((await lead.call('getTeam', {})).team).toMatchObject({ name: 'Blue' });
  if (format < 23) return;

  // A draft keeps no space at the end of a line.
  expect((await lead.call('getDraft', {})).texts.summary?.text).toBe(ODD_TEXT.replace(' \n', '\n'));
  const { log } = JSON.parse(await textOf(await lead.call('getScanHar', { id: scan!.id })));
  expect(log.entries).not.toHaveLength(0);
}

// A fixture is never made again: every later version must open it as it is.
describe.for(readdirSync(FIXTURES).filter((name) => name.startsWith('format-')))('the data of %s', (name) => {
  const read = (file: string) => readFileSync(join(FIXTURES, name, file));
  const [token, format] = [read('token').toString(), Number(name.replace('format-', ''))];

  test('opens as a data folder', async () => {
    const home = scratchFolder();
    writeFileSync(join(home, 'parapet.db'), gunzipSync(read('parapet.db.gz')));
    for (const file of FILES) writeFileSync(join(home, file), read(file));
    await expectWhole(home, '', token, format);
  });

  test.skipIf(lacks('postgres'))('restores from its backup into PostgreSQL', async () => {
    const [cli, url] = [new Cli(), (await postgres()).url()];
    const restored = await cli.run(['restore', join(FIXTURES, name, 'all.backup')], {
      env: { PARAPET_DATABASE_URL: url },
    });
    expect(restored.exitCode, restored.stderr).toBe(0);
    await expectWhole(cli.home, url, token, format);
  });
});

const folder = process.env.WRITE_FIXTURE;
if (folder) {
  test("writes today's format", async () => {
    const server = await testServer({ settings: { site_name: 'Acme Security' } });
    const { token } = await fillEstate(server);
    const copy = join(scratchFolder(), 'parapet.db');
    await sql`vacuum into ${copy}`.execute(server.db);
    writeFileSync(join(folder, 'parapet.db.gz'), gzipSync(readFileSync(copy)));
    writeFileSync(join(folder, 'token'), token);
    for (const file of FILES) writeFileSync(join(folder, file), readFileSync(join(server.home, file)));
    await backUp(server.store, join(folder, 'all.backup'));
  });
} else {
  test("today's format has a fixture", () => {
    expect(readdirSync(FIXTURES)).toContain(`format-${MIGRATIONS.length}`);
  });
}
