import { join } from 'node:path';
import { Kysely } from 'kysely';
import { announcing } from '../platform/store/changes/announcing.js';
import { ChangeLog } from '../platform/store/changes/change-log.js';
import { followClock } from '../platform/store/clock.js';
import { createHome, homeFolder } from '../platform/store/home.js';
import { migrate } from '../platform/store/migrate.js';
import { type PostgresOptions, postgresDialect } from '../platform/store/postgres.js';
import type { Tables } from '../platform/store/schema.js';
import { sealedSamples } from '../platform/store/sealed-samples.js';
import type { Database } from '../platform/store/sql.js';
import { sqliteDialect } from '../platform/store/sqlite.js';
import type { Store, StoreOptions } from '../platform/store/store.js';
import { vaultIn } from '../platform/store/vault.js';
import { setResultListeners } from '../results/findings/listeners.js';
import { codeOf, messageOf, ParapetError } from '../shared/support/errors.js';
import { RESULT_LISTENERS } from './result-listeners.js';

/**
 * Opens the store, creating and migrating it as needed. There is no other way to get one, so no process can write
 * results without the features and the open screens hearing of it.
 */
export async function openStore(options: StoreOptions & PostgresOptions = {}): Promise<Store> {
  const { home = homeFolder(), databaseUrl = process.env.PARAPET_DATABASE_URL } = options;
  setResultListeners(RESULT_LISTENERS);
  createHome(home);
  const engine = databaseUrl ? 'postgres' : 'sqlite';
  const location = databaseUrl ? withoutSecrets(databaseUrl) : join(home, 'parapet.db');

  const vault = vaultIn(home);
  let opened: Database | undefined;
  try {
    const dialect = await (databaseUrl ? postgresDialect(databaseUrl, options) : sqliteDialect(location));
    const db: Database = new Kysely<Tables>({
      dialect: announcing(dialect, (...change) => changes.note(...change)),
    });
    const changes = new ChangeLog(db);
    opened = db;
    let stopFollowing: (() => void) | undefined;
    const close = async (): Promise<void> => {
      stopFollowing?.();
      await changes.close();
      await db.destroy();
    };
    const store: Store = { db, engine, home, location, vault, changes, close };
    if (!vault.hasKey && (await sealedSamples(db)).length > 0) vault.expectKey();
    const backUp = async (): Promise<string> =>
      (await import('../features/backup/back-up.js')).backUpBefore(store, 'upgrade');
    await migrate(db, engine, { vault, beforeUpgrade: backUp, postponesErasing: vault.isLost });
    if (engine === 'postgres') stopFollowing = await followClock(db);
    return store;
  } catch (error) {
    await opened?.destroy();
    if (error instanceof ParapetError) throw error;
    throw new ParapetError(
      `The database ${location} cannot be opened: ${messageOf(error) || codeOf(error)}. Check ${databaseUrl ? 'PARAPET_DATABASE_URL and its server' : 'who may use the data folder'}.`,
    );
  }
}

export async function withStore<Result>(
  work: (store: Store) => Promise<Result>,
  options?: StoreOptions & PostgresOptions,
): Promise<Result> {
  const store = await openStore(options);
  try {
    return await work(store);
  } finally {
    await store.close();
  }
}

function withoutSecrets(url: string): string {
  return url.replace(/\/\/.*@/s, '//').replace(/\?.*/s, '');
}
