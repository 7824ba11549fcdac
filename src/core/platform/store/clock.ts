import { type Kysely, sql } from 'kysely';
import type { Tables } from './schema.js';

/** A smaller difference could be the query's own latency. */
const NEGLIGIBLE_MS = 100;
const SLOWEST_READING_MS = 1000;
const READ_EVERY_MS = 30_000;

let aheadMs = 0;

/** As `Date.now()`, but on PostgreSQL by the database's clock, so that leases mean the same on every host. */
export function clockMs(): number {
  return Date.now() + aheadMs;
}

/** Synchronises this process with a PostgreSQL server's clock, now and periodically. Returns a function that stops it. */
export async function followClock(db: Kysely<Tables>): Promise<() => void> {
  await readClock(db);
  const timer = setInterval(() => readClock(db).catch(() => {}), READ_EVERY_MS).unref();
  return () => clearInterval(timer);
}

async function readClock(db: Kysely<Tables>): Promise<void> {
  const askedAt = Date.now();
  const { rows } = await sql<{
    ms: string;
  }>`select extract(epoch from clock_timestamp()) * 1000 as ms`.execute(db);
  const tookMs = Date.now() - askedAt;
  if (tookMs > SLOWEST_READING_MS) return;
  const differenceMs = Math.round(Number(rows[0]?.ms) - (askedAt + tookMs / 2));
  aheadMs = Math.abs(differenceMs) > NEGLIGIBLE_MS + tookMs ? differenceMs : 0;
}
