import * as z from 'zod';

/** Some rows of one table. */
export const batchSchema = z.object({
  table: z.string(),
  columns: z.array(z.string().regex(/^\w+$/)).min(1),
  rows: z.array(z.array(z.union([z.string(), z.number(), z.null()]))).min(1),
});
export type Batch = z.infer<typeof batchSchema>;

export type Row = Record<string, Batch['rows'][number][number]>;

// One statement inserts a batch, so it must stay below both databases' limits on parameters.
const MAX_VALUES = 10_000;
const MAX_CHARACTERS = 1_000_000;

export async function* inBatches(table: string, rows: AsyncIterable<Row>): AsyncGenerator<Batch> {
  let batch: Batch | undefined;
  let characters = 0;
  for await (const row of rows) {
    batch ??= { table, columns: Object.keys(row), rows: [] };
    const values = Object.values(row);
    batch.rows.push(values);
    for (const value of values) characters += typeof value === 'string' ? value.length : 0;
    if (characters < MAX_CHARACTERS && batch.rows.length * values.length < MAX_VALUES) continue;
    yield batch;
    [batch, characters] = [undefined, 0];
  }
  if (batch) yield batch;
}
