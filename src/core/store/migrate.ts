import { sql } from 'kysely';
import { ParapetError } from '../support/errors.js';
import { MIGRATIONS, type Migration } from './migrations/index.js';
import { type Database, type Engine, now } from './sql.js';

// Any number will do, as long as every Parapet uses the same.
const POSTGRES_LOCK = 7_272_738;

/**
 * Brings the database up to date, all or nothing. Safe when several processes start at once.
 * @param beforeUpgrade Runs in one of them, if there is older data. If it fails, nothing is changed.
 */
export async function migrate(
  db: Database,
  engine: Engine,
  migrations: readonly Migration[] = MIGRATIONS,
  beforeUpgrade?: () => Promise<unknown>,
): Promise<void> {
  // The common case takes no write lock. Any failure here shows again below.
  if ((await versionOf(db).catch(() => 0)) === migrations.length) return;

  await db.transaction().execute(async (trx) => {
    if (engine === 'postgres') await sql`select pg_advisory_xact_lock(${POSTGRES_LOCK})`.execute(trx);
    await sql`create table if not exists migrations (
      version integer primary key, name text not null, applied_at text not null
    )`.execute(trx);

    const current = await versionOf(trx);
    if (current > migrations.length) throw newerFormatError(current, migrations.length);
    if (current > 0 && current < migrations.length) await beforeUpgrade?.();
    for (const [index, { name, statements, byEngine }] of migrations.entries()) {
      if (index < current) continue;
      for (const statement of [...statements, ...(byEngine?.[engine] ?? [])])
        await sql.raw(statement).execute(trx);
      await trx
        .insertInto('migrations')
        .values({ version: index + 1, name, applied_at: now() })
        .execute();
    }
  });
}

export async function versionOf(db: Database): Promise<number> {
  const latest = db.selectFrom('migrations').select((eb) => eb.fn.max('version').as('version'));
  return (await latest.executeTakeFirst())?.version ?? 0;
}

export function newerFormatError(format: number, known: number): ParapetError {
  return new ParapetError(
    `The data was written by a newer Parapet (format ${format}; this one reads up to ${known}). ` +
      'Upgrade Parapet. Nothing was changed.',
  );
}
