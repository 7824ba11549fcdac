import { type InsertObject, type Kysely, sql } from 'kysely';
import type { Tables } from './schema.js';
import { type Database, inChunks } from './sql.js';

type Rows<Table extends keyof Tables> = readonly InsertObject<Tables, Table>[];
type Columns<Table extends keyof Tables> = readonly (keyof Tables[Table] & string)[];

/** Inserts rows. Where one with the same `key` is there already, it takes the `updated` columns of the new one. */
export function upsertAll<Table extends keyof Tables>(
  db: Database,
  table: Table,
  rows: Rows<Table>,
  key: Columns<Table>,
  updated: Columns<Table>,
): Promise<void> {
  const changes = Object.fromEntries(updated.map((name) => [name, sql.ref(`excluded.${name}`)]));
  // Kysely cannot type a query whose table is a type parameter, so the signature does the checking.
  const insert = (db as unknown as Kysely<Record<string, Record<string, unknown>>>).insertInto<string>(table);
  return inChunks<object>(rows, (chunk) =>
    insert
      .values(chunk)
      .onConflict((conflict) => conflict.columns(key).doUpdateSet(changes))
      .execute(),
  );
}
