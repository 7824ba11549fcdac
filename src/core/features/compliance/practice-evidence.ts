import { sql } from 'kysely';
import { type Database, fromNow } from '../../platform/store/sql.js';
import { IN_INVENTORY } from '../../results/findings/inventory.js';
import type { Topic } from '../../shared/catalogue/topics.js';
import { DAY_MS } from '../../shared/catalogue/units.js';
import type { ComplianceSettings, Support } from '../../shared/contracts/compliance.js';
import { plural } from '../../shared/support/text.js';
import { syncAssets } from '../assets/sync.js';
import { recentScans, supportOf } from './scan-evidence.js';

/** Evidence of the team's practices, taken from Parapet's own records. */
export async function practiceEvidenceOf(
  db: Database,
  projectId: string,
  { evidence_days: days, counts_siem }: ComplianceSettings,
): Promise<Map<Topic, Support>> {
  const evidence = new Map<Topic, Support>();
  const since = fromNow(-days * DAY_MS);
  const note = (
    topic: Topic,
    { count, at }: { count: unknown; at: string | null },
    describe: (count: number) => string,
  ): void => {
    if (at) evidence.set(topic, supportOf(describe(Number(count)), at, days));
  };
  const tally = (column: string) => [
    sql`count(*)`.as('count'),
    sql<string | null>`max(${sql.ref(column)})`.as('at'),
  ];

  const scans = recentScans(db, projectId, days).where('status', '=', 'completed');
  note(
    'scanning',
    await scans.select(tally('created_at')).executeTakeFirstOrThrow(),
    (count) => `${plural(count, 'scan')} ran to the end in the last ${days} days`,
  );

  const fixes = db
    .selectFrom('finding_history')
    .innerJoin('findings', 'findings.id', 'finding_id')
    .where((eb) => eb.and({ project_id: projectId, verified: 1, field: 'status', value: 'resolved' }))
    .where(IN_INVENTORY)
    .where('at', '>', since);
  note(
    'remediation',
    await fixes.select(tally('at')).executeTakeFirstOrThrow(),
    (count) => `${plural(count, 'fix', 'fixes')} shown by a test in the last ${days} days`,
  );

  await syncAssets(db, projectId);
  const assets = db
    .selectFrom('assets')
    .where('project_id', '=', projectId)
    .where('last_scanned_at', '>', since);
  note(
    'inventory',
    await assets.select(tally('last_scanned_at')).executeTakeFirstOrThrow(),
    (count) => `The inventory holds ${plural(count, 'recently scanned asset')}`,
  );

  const events = db
    .selectFrom('siem_events')
    .where('project_id', '=', projectId)
    .where('created_at', '>', since);
  if (counts_siem)
    note(
      'logging',
      await events.select(tally('created_at')).executeTakeFirstOrThrow(),
      (count) => `${plural(count, 'alert')} came from a SIEM in the last ${days} days`,
    );
  return evidence;
}
