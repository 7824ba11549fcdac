import { setImmediate } from 'node:timers/promises';
import { type RawBuilder, sql } from 'kysely';
import type { Database } from './sql.js';

type Cells = Record<string, string | null>;

export interface Rewrite<Column extends string> {
  table: string;
  /** Its primary key. */
  key: readonly string[];
  columns: readonly Column[];
  /** Spares reading the rows that cannot change. */
  where?: RawBuilder<unknown>;
  rowsPerPage?: number;
  /** Returns the columns to set. Those that are as they were cost nothing. */
  change(row: Record<Column, string | null>): Cells | Promise<Cells>;
}

/** For migrations: goes through a table of any size, a page at a time, by names that need not be today's schema. */
export async function rewriteRows<Column extends string>(
  trx: Database,
  { table, key, columns, where = sql`1 = 1`, rowsPerPage = 500, change }: Rewrite<Column>,
): Promise<void> {
  const refs = (names: readonly string[]): RawBuilder<unknown> =>
    sql.join(names.map((name) => sql.ref(name)));
  const keyOf = (row: Cells): RawBuilder<unknown> => sql.join(key.map((name) => row[name]));
  for (let last: Cells | undefined; ; ) {
    const after = last ? sql`(${refs(key)}) > (${keyOf(last)})` : sql`1 = 1`;
    const { rows } = await sql<Record<Column, string | null> & Cells>`
      select ${refs([...new Set([...key, ...columns])])} from ${sql.table(table)}
      where ${after} and (${where}) order by ${refs(key)} limit ${rowsPerPage}`.execute(trx);
    for (const row of rows) {
      const changed = Object.entries(await change(row)).filter(([name, value]) => value !== row[name]);
      if (changed.length === 0) continue;
      const settings = sql.join(changed.map(([name, value]) => sql`${sql.ref(name)} = ${value}`));
      await sql`update ${sql.table(table)} set ${settings} where (${refs(key)}) = (${keyOf(row)})`.execute(
        trx,
      );
    }
    if (rows.length < rowsPerPage) return;
    last = rows.at(-1);
    // The SQLite package frees a used statement only between turns of the event loop.
    await setImmediate();
  }
}
