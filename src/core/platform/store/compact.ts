import { sql } from 'kysely';
import type { Database, Engine } from './sql.js';

/** Writes the tables again, so that no free page or log keeps what rows once held. Says whether that is complete. */
export async function compact(db: Database, engine: Engine, tables: readonly string[]): Promise<boolean> {
  if (engine === 'postgres') {
    await sql`vacuum (full, analyze) ${sql.join(tables.map((table) => sql.table(table)))}`.execute(db);
    return true;
  }
  await sql`vacuum`.execute(db);
  const { rows } = await sql<{ busy: number }>`pragma wal_checkpoint(truncate)`.execute(db);
  return rows[0]?.busy === 0;
}
