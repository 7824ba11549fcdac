import { sql } from 'kysely';
import type { Database } from '../../platform/store/sql.js';
import { openSqlite } from '../../platform/store/sqlite.js';
import type { Store } from '../../platform/store/store.js';
import { tablesOfFormat } from '../../platform/store/table-names.js';
import { type Batch, inBatches, type Row } from './batch.js';

// A row may be an attachment of some megabytes.
const ROWS_PER_FETCH = 100;

/** The database as it was at one moment. Writers go on meanwhile. */
export interface Snapshot {
  format: number;
  batches(): AsyncIterable<Batch>;
}

type Read = (query: string) => AsyncIterable<Row>;

export function withSnapshot<Result>(
  { db, engine, location }: Pick<Store, 'db' | 'engine' | 'location'>,
  work: (snapshot: Snapshot) => Promise<Result>,
): Promise<Result> {
  const use = async (read: Read): Promise<Result> => {
    let format = 0;
    for await (const { version } of read('select max(version) as version from migrations'))
      format = Number(version);
    return work({
      format,
      async *batches() {
        for (const table of tablesOfFormat(format)) yield* inBatches(table, read(`select * from ${table}`));
      },
    });
  };
  return engine === 'sqlite' ? readSqlite(location, use) : readPostgres(db, use);
}

/** Uses its own connection, since a transaction on the store's connection takes the write lock. */
async function readSqlite<Result>(file: string, use: (read: Read) => Promise<Result>): Promise<Result> {
  const database = await openSqlite(file);
  database.exec('begin');
  try {
    return await use(async function* (query) {
      // Keeps the statement referenced: the rows end early if it is garbage collected.
      const statement = database.prepare(query);
      yield* statement.iterate() as Iterable<Row>;
      statement.columns();
    });
  } finally {
    // Closing waits for the statements to be collected as garbage, and until then the reader would block checkpoints.
    database.exec('rollback');
    database.close();
  }
}

function readPostgres<Result>(db: Database, use: (read: Read) => Promise<Result>): Promise<Result> {
  const transaction = db.transaction().setIsolationLevel('repeatable read').setAccessMode('read only');
  return transaction.execute((trx) =>
    use(async function* (query) {
      await sql.raw(`declare backup no scroll cursor for ${query}`).execute(trx);
      for (let isOver = false; !isOver; ) {
        const { rows } = await sql.raw<Row>(`fetch ${ROWS_PER_FETCH} from backup`).execute(trx);
        yield* rows;
        isOver = rows.length < ROWS_PER_FETCH;
      }
      await sql`close backup`.execute(trx);
    }),
  );
}
