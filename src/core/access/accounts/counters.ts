import { sql } from 'kysely';
import type { CounterRow } from '../../platform/store/account-tables.js';
import { type Database, now } from '../../platform/store/sql.js';
import { SUSPICION } from '../../shared/catalogue/rate-limits.js';

export interface Budget {
  key: string;
  limit: number;
  /** When a counter that starts now resets. */
  resetsAt: string;
}

/** Adds to a count, unless that would pass its limit. It is one statement, and so holds under parallel requests. */
export async function spend(db: Database, { key, limit, resetsAt }: Budget, amount = 1): Promise<boolean> {
  if (amount > limit) return false;
  const at = now();
  // A fully refunded counter restarts. Otherwise its reset time would reveal when the account last signed in.
  const hasLapsed = sql<boolean>`(counters.resets_at <= ${at} or counters.count = 0)`;
  const sum = sql<number>`counters.count + ${amount}`;
  const spent = await db
    .insertInto('counters')
    .values({ key, count: amount, resets_at: resetsAt })
    .onConflict((conflict) =>
      conflict
        .column('key')
        .doUpdateSet({
          count: sql`case when ${hasLapsed} then ${amount} else ${sum} end`,
          resets_at: sql`case when ${hasLapsed} then ${resetsAt} else counters.resets_at end`,
          flagged_at: sql`case when ${hasLapsed} then null
            when counters.count = ${SUSPICION.aboveCount} then ${at} else counters.flagged_at end`,
        })
        .where(sql<boolean>`${hasLapsed} or ${sum} <= ${limit}`),
    )
    .returning('count')
    .executeTakeFirst();
  return spent !== undefined;
}

/** Row by row: one statement would lock the rows in PostgreSQL's own order, and deadlock with `spend`. */
export async function refund(db: Database, keys: readonly string[]): Promise<void> {
  for (const key of keys) {
    await db
      .updateTable('counters')
      .set((eb) => ({ count: eb('count', '-', 1) }))
      .where('key', '=', key)
      .where('count', '>', 0)
      .execute();
  }
}

export function readCounter(db: Database, key: string): Promise<CounterRow | undefined> {
  return db
    .selectFrom('counters')
    .selectAll()
    .where('key', '=', key)
    .where('resets_at', '>', now())
    .executeTakeFirst();
}
