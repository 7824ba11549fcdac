import { inflateSync } from 'node:zlib';
import { sql } from 'kysely';
import type { Database } from '../../platform/store/sql.js';
import type { Batch } from '../../scanner/engine/batch.js';
import type { Entry, Tally } from './entry.js';

const CHUNKS_A_QUERY = 20;

export async function writeTraffic(trx: Database, scanId: string, { traffic }: Batch): Promise<void> {
  if (!traffic || traffic.tally.size === 0) return;
  await trx
    .insertInto('traffic_tallies')
    .values([...traffic.tally].map(([name, amount]) => ({ scan_id: scanId, name, amount })))
    .onConflict((conflict) =>
      conflict
        .columns(['scan_id', 'name'])
        .doUpdateSet({ amount: sql`traffic_tallies.amount + excluded.amount` }),
    )
    .execute();
  // The parts of a split scan commit one after the other, so no two take one position.
  const position = sql<number>`(select coalesce(max(position), 0) + 1 from traffic where scan_id = ${scanId})`;
  for (const entries of traffic.chunks)
    await trx.insertInto('traffic').values({ scan_id: scanId, position, entries }).execute();
}

/** Empty for a scan that has no record. */
export async function tallyOf(db: Database, scanId: string): Promise<Tally> {
  const rows = await db.selectFrom('traffic_tallies').selectAll().where('scan_id', '=', scanId).execute();
  return new Map(rows.map(({ name, amount }) => [name, amount])) as Tally;
}

/** A few hundred at a time, as they were committed. */
export async function* entriesOf(db: Database, scanId: string): AsyncGenerator<Entry[]> {
  for (let after = 0; ; ) {
    const rows = await db
      .selectFrom('traffic')
      .select(['position', 'entries'])
      .where('scan_id', '=', scanId)
      .where('position', '>', after)
      .orderBy('position')
      .limit(CHUNKS_A_QUERY)
      .execute();
    for (const { position, entries } of rows) {
      yield JSON.parse(inflateSync(Buffer.from(entries, 'base64')).toString());
      after = position;
    }
    if (rows.length < CHUNKS_A_QUERY) return;
  }
}
