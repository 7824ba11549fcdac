import { sql } from 'kysely';
import { ParapetError } from '../../shared/support/errors.js';
import { mute } from './changes/announcing.js';
import { compact } from './compact.js';
import { MIGRATIONS, type Migration } from './migrations/index.js';
import { type Database, type Engine, now } from './sql.js';
import { tablesOfFormat } from './table-names.js';
import type { Vault } from './vault.js';

// Any number will do, as long as every Parapet uses the same.
const POSTGRES_LOCK = 7_272_738;

/** These replace a migration's time while it has work left, and sort before any time. */
const [UNERASED, UNCOMPACTED] = ['0', '1'];

export interface MigrateOptions {
  /** For the migrations that seal what is stored. */
  vault: Vault;
  migrations?: readonly Migration[];
  /** Runs in one process, if there is older data. If it fails, nothing is changed. */
  beforeUpgrade?: () => Promise<unknown>;
  /** Postpones erasing to a later start. A store whose key is lost must still open, so that it can be fixed. */
  postponesErasing?: boolean;
}

/** Brings the database up to date, all or nothing. Safe when several processes start at once. */
export async function migrate(db: Database, engine: Engine, options: MigrateOptions): Promise<void> {
  const { migrations = MIGRATIONS } = options;
  // The common case takes no write lock. Any failure here shows again below.
  let state = await stateOf(db).catch(() => undefined);
  if (state?.version !== migrations.length || (state.earliest === UNERASED && !options.postponesErasing)) {
    await upgrade(db, engine, options);
    state = await stateOf(db);
  }
  if (state.earliest !== UNCOMPACTED) return;
  // It needs room for a copy of the data. Without that the store still works, and the next start tries again.
  if (await compact(db, engine, tablesOfFormat(migrations.length)).catch(() => false))
    await db
      .updateTable('migrations')
      .set({ applied_at: now() })
      .where('applied_at', '=', UNCOMPACTED)
      .execute();
}

async function upgrade(
  db: Database,
  engine: Engine,
  { vault, migrations = MIGRATIONS, beforeUpgrade, postponesErasing }: MigrateOptions,
): Promise<void> {
  await db.transaction().execute(async (trx) => {
    await mute(trx);
    if (engine === 'postgres') await sql`select pg_advisory_xact_lock(${POSTGRES_LOCK})`.execute(trx);
    await sql`create table if not exists migrations (
      version integer primary key, name text not null, applied_at text not null
    )`.execute(trx);

    const current = await versionOf(trx);
    if (current > migrations.length) throw newerFormatError(current, migrations.length);
    if (current > 0 && current < migrations.length) await beforeUpgrade?.();
    for (const [index, { name, statements, byEngine, erase }] of migrations.entries()) {
      if (index < current) continue;
      for (const statement of [...statements, ...(byEngine?.[engine] ?? [])])
        await sql.raw(statement).execute(trx);
      await trx
        .insertInto('migrations')
        .values({ version: index + 1, name, applied_at: erase && current > 0 ? UNERASED : now() })
        .execute();
    }
    if (postponesErasing) return;
    const unerased = trx
      .updateTable('migrations')
      .set({ applied_at: UNCOMPACTED })
      .where('applied_at', '=', UNERASED);
    for (const { version } of await unerased.returning('version').execute())
      await migrations[version - 1]?.erase?.(trx, vault);
  });
}

export async function versionOf(db: Database): Promise<number> {
  return (await stateOf(db)).version ?? 0;
}

function stateOf(db: Database): Promise<{ version: number | null; earliest: string | null }> {
  return db
    .selectFrom('migrations')
    .select((eb) => [eb.fn.max('version').as('version'), eb.fn.min('applied_at').as('earliest')])
    .executeTakeFirstOrThrow();
}

export function newerFormatError(format: number, known: number): ParapetError {
  return new ParapetError(
    `The data was written by a newer Parapet (format ${format}; this one reads up to ${known}). ` +
      'Upgrade Parapet. Nothing was changed.',
  );
}
