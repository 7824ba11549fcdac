import * as z from 'zod';
import type { Database } from '../store/sql.js';
import { SERVER_KEYS, type ServerSettings, serverSettingsSchema } from './server-keys.js';

const SERVING = 'serving';

const servingSchema = z.object({
  url: z.string(),
  isExposed: z.boolean(),
  practiceOrigins: z.array(z.string()),
});

/** How the server was last started, for the processes beside it. */
export type Serving = z.infer<typeof servingSchema>;

export async function readSettings(db: Database): Promise<ServerSettings> {
  return serverSettingsSchema.parse(await storedValues(db, SERVER_KEYS));
}

export async function storedValues(db: Database, keys: readonly string[]): Promise<Record<string, unknown>> {
  const rows = await db.selectFrom('settings').selectAll().where('key', 'in', keys).execute();
  return Object.fromEntries(rows.map(({ key, value }) => [key, JSON.parse(value)]));
}

export async function saveSetting(db: Database, key: string, given: unknown): Promise<void> {
  const value = JSON.stringify(given);
  await db
    .insertInto('settings')
    .values({ key, value })
    .onConflict((conflict) => conflict.column('key').doUpdateSet({ value }))
    .execute();
}

export async function forgetSetting(db: Database, key: string): Promise<void> {
  await db.deleteFrom('settings').where('key', '=', key).execute();
}

export async function readServing(db: Database): Promise<Serving | undefined> {
  return servingSchema.optional().parse((await storedValues(db, [SERVING]))[SERVING]);
}

export function saveServing(db: Database, serving: Serving): Promise<void> {
  return saveSetting(db, SERVING, serving);
}

/** What non-admins may reach: the server's allow-list, and its practice site. */
export async function allowListFor(db: Database): Promise<string[]> {
  const practice = ((await readServing(db))?.practiceOrigins ?? []).map((origin) => new URL(origin).host);
  return [...(await readSettings(db)).allow_list, ...practice];
}
