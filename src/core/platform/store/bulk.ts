import { sql } from 'kysely';
import type { Store } from './store.js';

/** In pages of 4 KB: the cache, and how long the log may grow. */
const USUAL = { cache_size: 500, wal_autocheckpoint: 1000, temp_store: 0 };
const BULK = { cache_size: 8000, wal_autocheckpoint: 12_000, temp_store: 2 };

/**
 * For work that writes many batches. Each touches pages all over the indexes of fingerprints, which SQLite would
 * otherwise read again, and copy from its log to the database after every commit.
 */
export async function inBulk<Result>({ db, engine }: Store, work: () => Promise<Result>): Promise<Result> {
  const apply = async (settings: typeof USUAL): Promise<void> => {
    for (const [name, value] of engine === 'sqlite' ? Object.entries(settings) : [])
      await sql.raw(`pragma ${name} = ${value}`).execute(db);
  };
  await apply(BULK);
  try {
    return await work();
  } finally {
    await apply(USUAL);
  }
}
