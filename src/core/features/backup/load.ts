import { CompiledQuery, sql } from 'kysely';
import type { Database, Engine } from '../../platform/store/sql.js';
import { tablesOfFormat } from '../../platform/store/table-names.js';
import { ParapetError } from '../../shared/support/errors.js';
import type { Batch } from './batch.js';

/** Replaces all data with the batches, within the caller's transaction. Returns the number of rows. */
export async function replaceRows(
  trx: Database,
  engine: Engine,
  format: number,
  batches: AsyncIterable<Batch>,
): Promise<number> {
  const tables = tablesOfFormat(format);
  const checkReferences = await (engine === 'sqlite' ? deferOnSqlite(trx) : deferOnPostgres(trx, tables));
  for (const table of tables.toReversed()) await sql`delete from ${sql.table(table)}`.execute(trx);

  let rows = 0;
  for await (const batch of batches) {
    if (!tables.includes(batch.table) || batch.rows.some((row) => row.length !== batch.columns.length))
      throw new ParapetError(
        'The backup holds rows that do not belong to its format. Nothing was changed. Use another backup.',
      );
    await trx.executeQuery(insertionOf(batch, engine));
    rows += batch.rows.length;
  }
  await checkReferences();
  return rows;
}

function insertionOf({ table, columns, rows }: Batch, engine: Engine): CompiledQuery {
  let position = 0;
  const placeholder = (): string => (engine === 'sqlite' ? '?' : `$${++position}`);
  const tuples = rows.map((row) => `(${row.map(placeholder).join()})`);
  const names = columns.map((column) => `"${column}"`);
  return CompiledQuery.raw(`insert into ${table} (${names.join()}) values ${tuples.join()}`, rows.flat());
}

/** Tables refer to later ones too, so references are checked when all rows are there. */
async function deferOnSqlite(trx: Database): Promise<() => Promise<void>> {
  await sql`pragma defer_foreign_keys = on`.execute(trx);
  // The commit checks the references.
  return async () => {};
}

/** Taking the constraints off and putting them back needs no superuser, and is what pg_restore does. */
async function deferOnPostgres(trx: Database, tables: readonly string[]): Promise<() => Promise<void>> {
  await sql`lock table ${sql.join(tables.map((table) => sql.table(table)))}`.execute(trx);
  const { rows } = await sql<{ owner: string; name: string; definition: string }>`
    select conrelid::regclass::text as owner, conname as name, pg_get_constraintdef(oid) as definition
    from pg_constraint where contype = 'f' and conrelid = any(${tables}::regclass[])`.execute(trx);
  for (const { owner, name } of rows)
    await sql`alter table ${sql.table(owner)} drop constraint ${sql.id(name)}`.execute(trx);
  return async () => {
    for (const { owner, name, definition } of rows) {
      const constraint = sql`constraint ${sql.id(name)} ${sql.raw(definition)}`;
      await sql`alter table ${sql.table(owner)} add ${constraint}`.execute(trx);
    }
  };
}
