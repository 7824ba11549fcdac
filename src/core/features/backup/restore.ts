import { mkdtemp, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { Kysely } from 'kysely';
import { folderOwner } from '../../access/accounts/actor.js';
import { audit } from '../../access/accounts/audit.js';
import { mute } from '../../platform/store/changes/announcing.js';
import { EVERYONE } from '../../platform/store/changes/topics.js';
import { migrate, newerFormatError } from '../../platform/store/migrate.js';
import { MIGRATIONS } from '../../platform/store/migrations/index.js';
import type { Tables } from '../../platform/store/schema.js';
import type { Database } from '../../platform/store/sql.js';
import { sqliteDialect } from '../../platform/store/sqlite.js';
import type { Store } from '../../platform/store/store.js';
import { ParapetError } from '../../shared/support/errors.js';
import { backUpBefore } from './back-up.js';
import type { Batch } from './batch.js';
import { type Backup, readBackupFile } from './file.js';
import { replaceRows } from './load.js';
import { releaseLeases } from './release-leases.js';
import { Resealer } from './reseal.js';
import { replaceSiteFile } from './site-file.js';
import { withSnapshot } from './snapshot.js';

export interface RestoreSummary {
  created_at: string;
  rows: number;
  /** The backup of the data that was replaced, if there was any. */
  replaced: string | null;
  /** Stored credentials that neither the backup's key nor this installation's opens. */
  unreadable_secrets: number;
}

/** Puts a backup in place of all that is stored, in one transaction. It may come from the other kind of database. */
export async function restore(store: Store, file: string, { force = false } = {}): Promise<RestoreSummary> {
  const backup = await readBackupFile(file);
  const { format, created_at, key, site } = backup.header;
  if (format > MIGRATIONS.length) throw newerFormatError(format, MIGRATIONS.length);
  const isInUse = await holdsAnything(store.db);
  if (isInUse && !force) {
    throw new ParapetError(
      `${store.location} holds data, which a restore replaces. Add --force to go on; it is backed up first.`,
    );
  }

  if (store.vault.isLost && key !== null) store.vault.ensureKey(key);
  const resealer = new Resealer(key, store.vault);
  let replaced: string | null = null;
  const rows = await inCurrentFormat(backup, store, (batches) =>
    store.db.transaction().execute(async (trx) => {
      if (isInUse) replaced = await backUpBefore(store, 'restore');
      await mute(trx);
      const count = await replaceRows(trx, store.engine, MIGRATIONS.length, resealer.reseal(batches));
      await releaseLeases(trx);
      await audit(trx, folderOwner(), 'backup.restore', created_at);
      return count;
    }),
  );
  await replaceSiteFile(store.home, site);
  store.changes.note('access', EVERYONE);
  return { created_at, rows, replaced, unreadable_secrets: resealer.unreadable };
}

/** Apart from scans and triage, everything that users do appears in the audit log. */
async function holdsAnything(db: Database): Promise<boolean> {
  for (const table of ['scans', 'findings', 'audit_log'] as const)
    if (await db.selectFrom(table).select('id').limit(1).executeTakeFirst()) return true;
  return false;
}

/** An older backup is migrated in a database of its own, so that a running server never sees an older schema. */
async function inCurrentFormat<Result>(
  { header: { format }, batches }: Backup,
  { home, vault }: Store,
  use: (batches: AsyncIterable<Batch>) => Promise<Result>,
): Promise<Result> {
  if (format === MIGRATIONS.length) return use(batches());
  const folder = await mkdtemp(join(home, 'restoring-'));
  const location = join(folder, 'parapet.db');
  const db = new Kysely<Tables>({ dialect: await sqliteDialect(location) });
  try {
    await migrate(db, 'sqlite', { vault, migrations: MIGRATIONS.slice(0, format) });
    await db.transaction().execute((trx) => replaceRows(trx, 'sqlite', format, batches()));
    await migrate(db, 'sqlite', { vault });
    return await withSnapshot({ db, engine: 'sqlite', location }, (snapshot) => use(snapshot.batches()));
  } finally {
    await db.destroy();
    await rm(folder, { recursive: true, force: true });
  }
}
