import { sql } from 'kysely';
import { type Actor, isAtFolder } from '../../access/accounts/actor.js';
import { audit } from '../../access/accounts/audit.js';
import type { Store } from '../../platform/store/store.js';
import { cancelScan } from '../../results/scans/lifecycle.js';
import type { Project } from '../../shared/contracts/project.js';
import { ACTIVE_STATUSES } from '../../shared/contracts/scan.js';

/** Erases a project with all that it holds, at once and for good. The audit log and compliance snapshots, with their files, stay. */
export async function purgeProject({ db, engine }: Store, actor: Actor, project: Project): Promise<void> {
  const active = db
    .selectFrom('scans')
    .select('id')
    .where('project_id', '=', project.id)
    .where('status', 'in', ACTIVE_STATUSES);
  for (const { id } of await active.execute()) await cancelScan(db, id);

  await db.transaction().execute(async (trx) => {
    await trx.deleteFrom('projects').where('id', '=', project.id).execute();
    await audit(trx, actor, 'project.purge', project.name);
  });
  // Free pages and the WAL would still hold a client's data. A vacuum blocks all writers, so only the folder's owner
  // runs it.
  if (engine === 'sqlite' && isAtFolder(actor)) {
    await sql`vacuum`.execute(db);
    await sql`pragma wal_checkpoint(truncate)`.execute(db);
  }
}
