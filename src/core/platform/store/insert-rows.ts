import {
  type Expression,
  type Insertable,
  type InsertQueryBuilder,
  type InsertResult,
  PrimitiveValueListNode,
  ValuesNode,
} from 'kysely';
import type { Tables } from './schema.js';
import type { Database } from './sql.js';

/**
 * `insertInto(table).values(rows)` for many rows of plain values, which Kysely would each examine for expressions.
 * The first row names the columns, and one that no row sets is left out.
 */
export function insertRows<Table extends keyof Tables>(
  db: Database,
  table: Table,
  rows: readonly Insertable<Tables[Table]>[],
): InsertQueryBuilder<Tables, Table, InsertResult> {
  const records = rows as readonly Record<string, unknown>[];
  const columns = Object.keys(records[0] ?? {}).filter((name) =>
    records.some((row) => row[name] !== undefined),
  );
  const lists = records.map((row) => PrimitiveValueListNode.create(columns.map((name) => row[name] ?? null)));
  const values: Expression<unknown> = {
    expressionType: undefined,
    toOperationNode: () => ValuesNode.create(lists),
  };
  return db
    .insertInto(table)
    .columns(columns as (keyof Tables[Table] & string)[])
    .expression(values);
}
