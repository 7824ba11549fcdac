import { closeSync, openSync, statfsSync } from 'node:fs';
import { dirname } from 'node:path';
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
import { LRUCache } from 'lru-cache';
import { messageOf, ParapetError } from '../../shared/support/errors.js';

// With less than `full`, a power cut could take back what was acknowledged.
const SETTINGS = 'pragma journal_mode = wal; pragma synchronous = full; pragma foreign_keys = on';
const MAX_WAIT_MS = 60_000;
const MAX_PAUSE_MS = 25;
const MIN_FREE_BLOCKS = 16;
/** A statement for hundreds of rows takes as long to prepare as to run, and a large job repeats a few of them. */
const MIN_KEPT_LENGTH = 1500;
const MAX_KEPT = 24;

/** The part of `node:sqlite` that is used here. */
interface NativeDatabase {
  exec(sql: string): void;
  close(): void;
  prepare(sql: string): {
    columns(): { name: string }[];
    setReturnArrays(isOn: boolean): void;
    all(...parameters: unknown[]): unknown[];
    run(...parameters: unknown[]): { changes: number | bigint; lastInsertRowid: number | bigint };
    iterate(...parameters: unknown[]): IterableIterator<unknown>;
  };
}

/**
 * One connection, which a statement or a transaction holds only while it has the database's lock. Reads therefore go
 * on while a write waits for another process.
 */
class LockWaitingDriver extends SqliteDriver {
  private readonly transactions = new Map<DatabaseConnection, DatabaseConnection>();

  override async acquireConnection(): Promise<DatabaseConnection> {
    const handle: DatabaseConnection = {
      executeQuery: (query) =>
        this.transactions.get(handle)?.executeQuery(query) ??
        whenUnlocked(async () =>
          (await super.acquireConnection())
            .executeQuery<never>(query)
            .finally(() => super.releaseConnection()),
        ),
      streamQuery: () => {
        throw new Error('Queries are read in pages, not streamed');
      },
    };
    return handle;
  }

  override async releaseConnection(): Promise<void> {}

  /** Takes the write lock at the start: a transaction that asks for it midway cannot wait for it. */
  override beginTransaction(handle: DatabaseConnection): Promise<void> {
    return whenUnlocked(async () => {
      const connection = await super.acquireConnection();
      try {
        await connection.executeQuery(CompiledQuery.raw('begin immediate'));
        this.transactions.set(handle, connection);
      } catch (error) {
        await super.releaseConnection();
        throw error;
      }
    });
  }

  override async commitTransaction(handle: DatabaseConnection): Promise<void> {
    await super.commitTransaction(handle);
    await this.leave(handle);
  }

  override async rollbackTransaction(handle: DatabaseConnection): Promise<void> {
    // On a full disk SQLite has rolled back already, and this error would hide the real one.
    if (this.transactions.has(handle)) await super.rollbackTransaction(handle).catch(() => {});
    await this.leave(handle);
  }

  private async leave(handle: DatabaseConnection): Promise<void> {
    if (this.transactions.delete(handle)) await super.releaseConnection();
  }
}

export async function sqliteDialect(file: string): Promise<Dialect> {
  const database = adapt(await openSqlite(file), file);
  return new (class extends SqliteDialect {
    override createDriver(): Driver {
      return new LockWaitingDriver({ database });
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

export async function openSqlite(file: string): Promise<NativeDatabase> {
  const DatabaseSync = await loadSqlite();
  createPrivately(file);
  const database = new DatabaseSync(file);
  try {
    await whenUnlocked(async () => database.exec(SETTINGS));
    return database;
  } catch (error) {
    database.close();
    throw explain(error, file);
  }
}

/** An existing file is left unopened: closing any descriptor of it would drop this process's locks. */
function createPrivately(file: string): void {
  try {
    closeSync(openSync(file, 'wx', 0o600));
  } catch {
    // The file exists, or SQLite is about to report why it cannot be created.
  }
}

/**
 * Waits for another writer without blocking. SQLite's own busy timeout would stall the event loop, and with it the
 * other writer if that is a scan in this process.
 */
async function whenUnlocked<Result>(statement: () => Promise<Result>): Promise<Result> {
  const giveUpAt = performance.now() + MAX_WAIT_MS;
  for (let attempt = 1; ; attempt++) {
    try {
      return await statement();
    } catch (error) {
      if (!messageOf(error).includes('database is locked') || performance.now() > giveUpAt) throw error;
      await delay(Math.min(attempt, MAX_PAUSE_MS));
    }
  }
}

function adapt(database: NativeDatabase, file: string): SqliteDatabase {
  const explained = <Result>(statement: () => Result): Result => {
    try {
      return statement();
    } catch (error) {
      throw explain(error, file);
    }
  };
  const prepare = (sql: string): SqliteStatement => {
    const statement = database.prepare(sql);
    const names = statement.columns().map(({ name }) => name);
    // The driver's own objects are dictionaries, which take twice as long to make and to read.
    statement.setReturnArrays(true);
    const rowOf = (values: unknown): Record<string, unknown> => {
      const row: Record<string, unknown> = {};
      for (let index = 0; index < names.length; index++)
        row[names[index] as string] = (values as unknown[])[index];
      return row;
    };
    return {
      reader: names.length > 0,
      all: (parameters) => explained(() => statement.all(...parameters).map(rowOf)),
      run: (parameters) => explained(() => statement.run(...parameters)),
      iterate: (parameters) =>
        statement
          .all(...parameters)
          .map(rowOf)
          .values(),
    };
  };
  const kept = new LRUCache<string, SqliteStatement>({ max: MAX_KEPT, memoMethod: prepare });
  return {
    close: () => database.close(),
    prepare: (sql) => (sql.length < MIN_KEPT_LENGTH ? prepare(sql) : kept.memo(sql)),
  };
}

/** SQLite reports a disk without room for its index of the log as an I/O error. */
function explain(error: unknown, file: string): unknown {
  const message = messageOf(error);
  const isFull = (): boolean => statfsSync(dirname(file)).bavail < MIN_FREE_BLOCKS;
  if (message.includes('disk is full') || (/disk I\/O error|unable to open/.test(message) && isFull())) {
    const advice = 'Free some space and try again. All that was stored before is intact.';
    return new ParapetError(`The disk that holds the database is full. ${advice}`, 'unavailable');
  }
  if (!/disk image is malformed|file is not a database/.test(message)) return error;
  return new ParapetError(
    `The database ${file} is damaged (${message}). Move it away, and run "parapet restore" with a backup.`,
    'unavailable',
  );
}
