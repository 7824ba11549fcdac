import { join } from 'node:path';
import { Kysely } from 'kysely';
import { codeOf, messageOf, ParapetError } from '../../shared/support/errors.js';
import { followClock } from './clock.js';
import { createHome, homeFolder } from './home.js';
import { migrate } from './migrate.js';
import { type PostgresOptions, postgresDialect } from './postgres.js';
import type { Tables } from './schema.js';
import { sealedSamples } from './sealed-samples.js';
import type { Database, Engine } from './sql.js';
import { sqliteDialect } from './sqlite.js';
import { type Vault, vaultIn } from './vault.js';

export interface Store {
  db: Database;
  engine: Engine;
  /** The data folder of this machine. */
  home: string;
  /** Where the data is, fit to show: it holds no password. */
  location: string;
  vault: Vault;
  close(): Promise<void>;
}

export interface StoreOptions {
  /** By default `PARAPET_HOME`, or the system's data folder. */
  home?: string;
  /** By default `PARAPET_DATABASE_URL`. Without one, SQLite in the home folder. */
  databaseUrl?: string;
}

/** Opens the store, creating and migrating it as needed. */
export async function openStore(options: StoreOptions & PostgresOptions = {}): Promise<Store> {
  const { home = homeFolder(), databaseUrl = process.env.PARAPET_DATABASE_URL } = options;
  createHome(home);
  const engine = databaseUrl ? 'postgres' : 'sqlite';
  const location = databaseUrl ? withoutSecrets(databaseUrl) : join(home, 'parapet.db');

  const vault = vaultIn(home);
  let opened: Database | undefined;
  try {
    const dialect = await (databaseUrl ? postgresDialect(databaseUrl, options) : sqliteDialect(location));
    const db = new Kysely<Tables>({ dialect });
    opened = db;
    let stopFollowing: (() => void) | undefined;
    const close = (): Promise<void> => {
      stopFollowing?.();
      return db.destroy();
    };
    const store: Store = { db, engine, home, location, vault, close };
    // A new database has no tables to ask yet.
    if (!vault.hasKey && (await sealedSamples(db).catch(() => [])).length > 0) vault.expectKey();
    const backUp = async (): Promise<string> =>
      (await import('../../features/backup/back-up.js')).backUpBefore(store, 'upgrade');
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
