import { sql } from 'kysely';
import { MIGRATIONS } from '../../src/core/store/migrations/index.js';
import type { Database } from '../../src/core/store/sql.js';
import { tablesOfFormat } from '../../src/core/store/table-names.js';
import { shop } from '../labs/shop.js';
import { manyFlaws, nucleiLines } from '../labs/tool-reports.js';
import { fileOf, finished, type TestServer } from './server.js';

export const ODD_TEXT = 'Café “quoted” \\ \' " \n\u2028 😀 $1 ?';

/** Uses a server as a team would, so that it holds something of every kind. */
export async function fillEstate(server: TestServer) {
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
  await user.call('generateReport', { scan_id: scan.id, format: 'json' });
  const { token } = await user.call('createToken', { name: 'pipeline', expires_in_days: null });
  return { lab, user, token, scanId: scan.id, findingId: finding!.id };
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
