import * as z from 'zod';
import { parseScopeRule } from '../net/rules.js';
import type { Database } from '../store/sql.js';

const ALLOW_RESTRICTED = 'allow_restricted';

/** The link-local and metadata addresses that an admin has allowed scans to reach. */
export async function allowedRestrictedAddresses(db: Database): Promise<string[]> {
  const row = await db
    .selectFrom('settings')
    .select('value')
    .where('key', '=', ALLOW_RESTRICTED)
    .executeTakeFirst();
  return row ? z.array(z.string()).parse(JSON.parse(row.value)) : [];
}

export async function allowRestrictedAddresses(db: Database, entries: readonly string[]): Promise<void> {
  for (const entry of entries) parseScopeRule(entry);
  await saveSetting(db, ALLOW_RESTRICTED, entries);
}

export async function saveSetting(db: Database, key: string, given: unknown): Promise<void> {
  const value = JSON.stringify(given);
  await db
    .insertInto('settings')
    .values({ key, value })
    .onConflict((conflict) => conflict.column('key').doUpdateSet({ value }))
    .execute();
}
