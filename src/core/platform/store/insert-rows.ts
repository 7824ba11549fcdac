import {
  type Expression,
  type Insertable,
  type InsertQueryBuilder,
  type InsertResult,
  PrimitiveValueListNode,
  sql,
  ValuesNode,
} from 'kysely';
import type { Tables } from './schema.js';
import type { Database } from './sql.js';

/**
 * `insertInto(table).values(rows)` for many rows of text and integers. What all of them share is sent once, and Kysely
 * does not search each value for an expression. The first row names the columns, and one that is unset is null.
 */
export function insertRows<Table extends keyof Tables>(
  db: Database,
  table: Table,
  rows: readonly Insertable<Tables[Table]>[],
): InsertQueryBuilder<Tables, Table, InsertResult> {
  const records = rows as readonly Record<string, unknown>[];
  const [first = {}] = records;
  const columns = Object.keys(first);
  const varying = columns.filter(
    (name, at) => at === 0 || records.some((row) => (row[name] ?? null) !== (first[name] ?? null)),
  );
  const lists = records.map((row) => PrimitiveValueListNode.create(varying.map((name) => row[name] ?? null)));
  const values: Expression<unknown> = {
    expressionType: undefined,
    toOperationNode: () => ValuesNode.create(lists),
  };
  const selected = columns.map((name) => {
    if (!varying.includes(name)) return sql.val(first[name] ?? null);
    const column = sql.ref(`column${varying.indexOf(name) + 1}`);
    // PostgreSQL takes the parameters of a list for text.
    return records.some((row) => typeof row[name] === 'number') ? sql`cast(${column} as integer)` : column;
  });
  // Without a `where`, SQLite would take an `on conflict` for a join's.
  return db
    .insertInto(table)
    .columns(columns as (keyof Tables[Table] & string)[])
    .expression(sql`select ${sql.join(selected)} from (${values}) as given where true`);
}
