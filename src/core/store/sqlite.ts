import { closeSync, openSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import {
  CompiledQuery,
  type DatabaseConnection,
  type Dialect,
  type Driver,
  type SqliteDatabase,
  SqliteDialect,
  SqliteDriver,
  type SqliteStatement,
} from 'kysely';
import { messageOf } from '../support/errors.js';

const BUSY_TIMEOUT_MS = 15_000;
const WAL_ATTEMPTS = 100;

/** The part of `node:sqlite` that is used here. */
interface NativeDatabase {
  exec(sql: string): void;
  close(): void;
  prepare(sql: string): {
    columns(): unknown[];
    all(...parameters: unknown[]): unknown[];
    run(...parameters: unknown[]): { changes: number | bigint; lastInsertRowid: number | bigint };
    iterate(...parameters: unknown[]): IterableIterator<unknown>;
  };
}

/** Takes the write lock at the start: a transaction that asks for it midway fails instead of waiting. */
class ImmediateDriver extends SqliteDriver {
  override async beginTransaction(connection: DatabaseConnection): Promise<void> {
    await connection.executeQuery(CompiledQuery.raw('begin immediate'));
  }

  override async rollbackTransaction(connection: DatabaseConnection): Promise<void> {
    // On a full disk SQLite has rolled back already, and this error would hide the real one.
    await super.rollbackTransaction(connection).catch(() => {});
  }
}

export async function sqliteDialect(file: string): Promise<Dialect> {
  const database = adapt(await openDatabase(file));
  return new (class extends SqliteDialect {
    override createDriver(): Driver {
      return new ImmediateDriver({ database });
    }
  })({ database });
}

/** Node's own SQLite where it is fit for use; before that, a package with the same interface. */
export async function loadSqlite(): Promise<new (file: string) => NativeDatabase> {
  const builtIn = 'node:sqlite';
  const isBuiltInReady = Number.parseInt(process.versions.node, 10) >= 24;
  const module: unknown = isBuiltInReady ? await import(builtIn) : await import('@photostructure/sqlite');
  return (module as { DatabaseSync: new (file: string) => NativeDatabase }).DatabaseSync;
}

async function openDatabase(file: string): Promise<NativeDatabase> {
  const DatabaseSync = await loadSqlite();
  createPrivately(file);
  const database = new DatabaseSync(file);
  try {
    database.exec(`pragma busy_timeout = ${BUSY_TIMEOUT_MS}`);
    await useWriteAheadLog(database);
    database.exec('pragma synchronous = normal; pragma foreign_keys = on');
    return database;
  } catch (error) {
    database.close();
    throw error;
  }
}

/** An existing file is left unopened: closing any descriptor of it would drop this process's locks. */
function createPrivately(file: string): void {
  try {
    closeSync(openSync(file, 'wx', 0o600));
  } catch {
    // It exists, or SQLite is about to say why it cannot.
  }
}

/** The switch ignores the busy time-out, so two first runs at once must retry by hand. */
async function useWriteAheadLog(database: NativeDatabase): Promise<void> {
  for (let attempt = 1; ; attempt++) {
    try {
      database.exec('pragma journal_mode = wal');
      return;
    } catch (error) {
      if (attempt === WAL_ATTEMPTS || !messageOf(error).includes('locked')) throw error;
      await delay(20);
    }
  }
}

function adapt(database: NativeDatabase): SqliteDatabase {
  return {
    close: () => database.close(),
    prepare(sql: string): SqliteStatement {
      const statement = database.prepare(sql);
      return {
        reader: statement.columns().length > 0,
        all: (parameters) => statement.all(...parameters),
        run: (parameters) => statement.run(...parameters),
        iterate: (parameters) => statement.iterate(...parameters),
      };
    },
  };
}
