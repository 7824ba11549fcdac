import { type Expression, type SqlBool, sql } from 'kysely';
import { type Database, fromNow, now } from '../store/sql.js';
import type { JobKind } from './job.js';

/** How long a job stays claimed after its process has died. */
export const LEASE_MS = 12_000;

export interface JobKey {
  kind: string;
  subject: string;
}

/** Makes a job due at that time or sooner. If it is running now, it runs once more. */
export async function enqueueJob(db: Database, kind: JobKind, subject: string, at = now()): Promise<void> {
  await db
    .insertInto('duties')
    .values({ kind, subject, due_at: at })
    .onConflict((conflict) => conflict.columns(['kind', 'subject']).doUpdateSet({ due_at: earlierOf(at) }))
    .execute();
}

/** A running job loses its lease, and is aborted. */
export async function cancelJob(db: Database, kind: JobKind, subject: string): Promise<void> {
  await db
    .deleteFrom('duties')
    .where((eb) => eb.and({ kind, subject }))
    .execute();
}

export function dueJobs(db: Database, max: number): Promise<JobKey[]> {
  return db
    .selectFrom('duties')
    .select(['kind', 'subject'])
    .where(isDue())
    .orderBy(sql`coalesce(lease_until, due_at)`)
    .limit(max)
    .execute();
}

/** Of several processes that try at once, one succeeds. */
export async function claimJob(db: Database, key: JobKey, runner: string): Promise<boolean> {
  const { numUpdatedRows } = await db
    .updateTable('duties')
    .set({ runner, lease_until: fromNow(LEASE_MS), due_at: null })
    .where((eb) => eb.and({ ...key }))
    .where(isDue())
    .executeTakeFirst();
  return numUpdatedRows > 0n;
}

/** Returns the jobs that the runner still holds. */
export function renewLeases(db: Database, runner: string): Promise<JobKey[]> {
  return db
    .updateTable('duties')
    .set({ lease_until: fromNow(LEASE_MS) })
    .where('runner', '=', runner)
    .returning(['kind', 'subject'])
    .execute();
}

export async function releaseJob(
  db: Database,
  key: JobKey,
  runner: string,
  next: string | null,
): Promise<void> {
  await db.transaction().execute(async (trx) => {
    await trx
      .updateTable('duties')
      .set({ runner: null, lease_until: null, ...(next && { due_at: earlierOf(next) }) })
      .where((eb) => eb.and({ ...key, runner }))
      .execute();
    await trx
      .deleteFrom('duties')
      .where((eb) => eb.and({ ...key }))
      .where('due_at', 'is', null)
      .where('runner', 'is', null)
      .execute();
  });
}

function isDue(): Expression<SqlBool> {
  const moment = now();
  return sql`((runner is null and due_at <= ${moment}) or lease_until < ${moment})`;
}

function earlierOf(at: string): Expression<string> {
  return sql`case when duties.due_at < ${at} then duties.due_at else ${at} end`;
}
