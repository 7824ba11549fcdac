import { sql } from 'kysely';
import { MIGRATIONS } from '../../src/core/platform/store/migrations/index.js';
import type { Database } from '../../src/core/platform/store/sql.js';
import { now } from '../../src/core/platform/store/sql.js';
import { tablesOfFormat } from '../../src/core/platform/store/table-names.js';
import { shop } from '../labs/shop.js';
import { alertsOf, elasticLab } from '../labs/siems.js';
import { manyFlaws, nucleiLines } from '../labs/tool-reports.js';
import { waitFor } from './resources.js';
import { fileOf, finished, type Member, type withServerAt } from './server.js';

type Server = ReturnType<typeof withServerAt>;

export const ODD_TEXT = 'Café “quoted” \\ \' " \n\u2028 😀 $1 ?';

/** Uses a server as a team would, so that it holds something of every kind. */
export async function fillEstate(server: Server) {
  const lab = await shop(['search', 'greeting']);
  await server.allow(lab.origin);
  const user = await server.user({ email: 'lead@example.test', tier: 'Enterprise' });
  const order = {
    target: lab.origin,
    modules: ['xss_scan'],
    headers: ['Authorization: Bearer made-up-secret'],
  };
  const scan = await finished(user, await user.call('startScan', order));
  await user.call('importResults', {}, fileOf(nucleiLines(manyFlaws(60))));
  const [finding] = (await user.call('listFindings', { search: 'search' })).findings;
  const attachments = [{ name: 'proof.bin', content: Buffer.from([0, 1, 254, 255]).toString('base64') }];
  await user.call('triageFindings', {
    findings: [finding!.id],
    status: 'investigating',
    note: ODD_TEXT,
    attachments,
  });
  await user.call('editDraft', { texts: [{ field: 'summary', text: ODD_TEXT }] });
  await user.call('generateReport', { scan_id: scan.id, format: 'json' });
  const { token } = await user.call('createToken', { name: 'pipeline', expires_in_days: null });
  await fillEnterprise(server, user, lab.origin);
  return { lab, user, token, scanId: scan.id, findingId: finding!.id };
}

/** Each is paused or done when this ends, so that nothing changes under a comparison. */
async function fillEnterprise(server: Server, user: Member, origin: string) {
  const siem = await elasticLab();
  siem.alerts.push(...alertsOf(2));
  await server.allow(origin, siem.lab.origin);
  const { id } = await user.call('createSiemIntegration', {
    name: 'SOC',
    provider: 'elastic',
    settings: siem.settings,
  });
  await waitFor(
    'the alerts',
    async () => (await user.call('listSiemIntegrations', {})).integrations[0]!.last_sync,
  );
  await user.call('updateSiemIntegration', { id, paused: true });
  await user.call('addFinding', { title: 'Waiting to be sent', severity: 'high', location: 'db.corp.test' });

  await user.call('updateAsset', {
    id: 'db.corp.test',
    tags: ['prod'],
    owner: 'Data',
    criticality: 'critical',
  });
  await user.call('deployConnector', { target: 'db.corp.test' });
  const profile = await user.call('createProfile', { name: 'Web', options: { steps: ['web_crawl'] } });
  await user.call('createSchedule', {
    name: 'Weekly',
    cron: '0 2 * * 1',
    tags: ['prod'],
    profile_id: profile.id,
    paused: true,
  });
  await user.call('updateRequirement', {
    framework: 'soc2',
    requirement: 'CC1.1',
    note: 'Signed',
    files: [{ name: 'conduct.txt', content: btoa('Be good') }],
  });
  await user.call('takeSnapshot', {});
  await user.call('createTeam', { name: 'Blue' });
  await user.call('inviteMember', { email: 'next@example.test' });
  await waitFor(
    'the jobs',
    async () =>
      (
        await server.db
          .selectFrom('duties')
          .select('kind')
          .where('kind', 'in', ['siem', 'outbox'])
          .where((eb) => eb.or([eb('runner', 'is not', null), eb('due_at', '<=', now())]))
          .execute()
      ).length === 0,
  );
}

/** Every row, in an order that both databases share, with what is sealed opened or blanked. */
export async function everyRow(db: Database, format = MIGRATIONS.length): Promise<Record<string, string[]>> {
  const tables: Record<string, string[]> = {};
  for (const table of tablesOfFormat(format)) {
    const { rows } = await sql<object>`select * from ${sql.table(table)}`.execute(db);
    tables[table] = rows
      .map((row) =>
        JSON.stringify(
          Object.entries(row)
            .map(([name, value]) => `${name}=${value}`)
            .sort(),
        ),
      )
      .map((row) => row.replace(/sealed1:[\w+/=]+/g, 'sealed'))
      .sort();
  }
  return tables;
}
