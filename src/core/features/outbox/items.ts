import type { Expression, SqlBool } from 'kysely';
import { sql } from 'kysely';
import type { OutboxRow } from '../../platform/store/outbox-tables.js';
import { type Database, fromNow, inChunks, now, storable } from '../../platform/store/sql.js';
import { LIMITS } from '../../shared/catalogue/limits.js';
import { DAY_MS, HOUR_MS } from '../../shared/catalogue/units.js';

/** Attempts for one item that a working destination rejects. */
const MAX_ATTEMPTS = 8;
const FIRST_PAUSE_MS = 5000;
const MAX_PAUSE_MS = 900_000;
const MAX_ASKED_PAUSE_MS = HOUR_MS;
const REMEMBERED_MS = 30 * DAY_MS;

/** A destination's id, or null for the mails to single people. */
export type Queue = string | null;

/** Why one event was rejected. */
export interface Refusal {
  reason: string;
  isTransient: boolean;
}

export function isIn(queue: Queue): Expression<SqlBool> {
  return queue === null ? sql`outbox.destination_id is null` : sql`outbox.destination_id = ${queue}`;
}

export function itemsOf(db: Database, queue: Queue, status: OutboxRow['status']) {
  return db.selectFrom('outbox').where(isIn(queue)).where('outbox.status', '=', status);
}

export function dueItems(db: Database, queue: Queue) {
  return itemsOf(db, queue, 'waiting').where('due_at', '<=', now()).orderBy('due_at').orderBy('id');
}

export async function nextDueTime(db: Database, queue: Queue): Promise<string | null> {
  const next = itemsOf(db, queue, 'waiting').select('due_at').orderBy('due_at').limit(1);
  return (await next.executeTakeFirst())?.due_at ?? null;
}

/** When to try again after so many failures in a row. */
export function retryTime(failures: number, askedPauseMs = 0): string {
  const pauseMs = Math.min(FIRST_PAUSE_MS * 2 ** (failures - 1), MAX_PAUSE_MS) * (1 - Math.random() / 4);
  return fromNow(Math.max(pauseMs, Math.min(askedPauseMs, MAX_ASKED_PAUSE_MS)));
}

/** A finding's change is queued only once, so its row is deleted. Any other item keeps its id, so that a repeat is ignored. */
export function markSent(trx: Database, items: readonly Pick<OutboxRow, 'id'>[]): Promise<void> {
  return inChunks(items, async (chunk) => {
    const ids = chunk.map(({ id }) => id);
    await trx.deleteFrom('outbox').where('id', 'in', ids).where('finding_id', 'is not', null).execute();
    await trx
      .updateTable('outbox')
      .set({ status: 'sent', body: '{}', error: null, due_at: now() })
      .where('id', 'in', ids)
      .execute();
  });
}

export async function markRefused(
  trx: Database,
  item: Pick<OutboxRow, 'id' | 'attempts'>,
  { reason, isTransient }: Refusal,
): Promise<void> {
  const attempts = item.attempts + 1;
  const fate =
    isTransient && attempts < MAX_ATTEMPTS
      ? { due_at: retryTime(attempts) }
      : ({ status: 'failed', due_at: now() } as const);
  await trx
    .updateTable('outbox')
    .set({ attempts, error: storable(reason), ...fate })
    .where('id', '=', item.id)
    .execute();
}

/** Keeps a queue within its limits by dropping the oldest items. Returns how many were dropped unsent. */
export async function trim(trx: Database, queue: Queue): Promise<number> {
  const remove = (status: OutboxRow['status']) =>
    trx.deleteFrom('outbox').where(isIn(queue)).where('status', '=', status);
  const keepNewest = async (status: OutboxRow['status'], max: number): Promise<number> => {
    const newestFirst = itemsOf(trx, queue, status).orderBy('due_at', 'desc').orderBy('id', 'desc');
    const edge = await newestFirst.select(['due_at', 'id']).limit(1).offset(max).executeTakeFirst();
    if (!edge) return 0;
    const older = sql<SqlBool>`(due_at, id) <= (${edge.due_at}, ${edge.id})`;
    return Number((await remove(status).where(older).executeTakeFirst()).numDeletedRows);
  };
  await remove('sent').where('due_at', '<', fromNow(-REMEMBERED_MS)).execute();
  await keepNewest('sent', LIMITS.waitingDeliveries);
  return (
    (await keepNewest('waiting', LIMITS.waitingDeliveries)) +
    (await keepNewest('failed', LIMITS.failedDeliveries))
  );
}
