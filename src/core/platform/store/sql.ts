import { hash } from 'node:crypto';
import { setImmediate } from 'node:timers/promises';
import type { Kysely } from 'kysely';
import { clockMs } from './clock.js';
import type { Tables } from './schema.js';

/** A connection or a transaction. */
export type Database = Kysely<Tables>;

export type Engine = 'sqlite' | 'postgres';

// Keeps the widest table under both databases' limits on the parameters of one statement.
const ROWS_PER_STATEMENT = 500;

export async function inChunks<Row>(
  rows: readonly Row[],
  write: (chunk: Row[]) => Promise<unknown>,
): Promise<void> {
  for (let start = 0; start < rows.length; start += ROWS_PER_STATEMENT) {
    // The SQLite package frees a used statement only between turns of the event loop.
    if (start > 0) await setImmediate();
    await write(rows.slice(start, start + ROWS_PER_STATEMENT));
  }
}

/** In the caller's transaction if there is one, or else in a new one. */
export function inTransaction<Result>(
  db: Database,
  work: (trx: Database) => Promise<Result>,
): Promise<Result> {
  return db.isTransaction ? work(db) : db.transaction().execute(work);
}

export function now(): string {
  return fromNow(0);
}

export function fromNow(milliseconds: number): string {
  return new Date(clockMs() + milliseconds).toISOString();
}

/** Text for a column. PostgreSQL refuses a NUL, and SQLite's driver cuts the text there. */
export function storable<Text extends string | null>(text: Text): Text {
  return (text === null ? null : text.replaceAll('\0', '\ufffd')) as Text;
}

/** A short key for a row. PostgreSQL cannot index text as long as a URL may be. */
export function keyOf(...parts: readonly (string | number | null)[]): string {
  return hash('sha256', JSON.stringify(parts), 'buffer').toString('base64url', 0, 16);
}
