import type { Database } from './sql.js';
import { SEALED_TEXT } from './vault.js';

const MAX_ROWS = 200;

export interface SealedSample {
  /** What it belongs to, in the user's words. */
  kind: string;
  sealed: string;
}

/** Encrypted values to test a key against: the stored credentials, and the first and last scan. */
export async function sealedSamples(db: Database): Promise<SealedSample[]> {
  const scan = (order: 'asc' | 'desc') =>
    db
      .selectFrom('scan_plans')
      .select('plan as value')
      .where('scan_id', '=', db.selectFrom('scans').select('id').orderBy('created_at', order).limit(1));
  const sources = [
    ['scans', scan('asc')],
    ['scans', scan('desc')],
    ['uploads', db.selectFrom('uploads').select('content as value').limit(1)],
    ['two-factor sign-in', db.selectFrom('factors').select('secret as value').limit(MAX_ROWS)],
    ['integrations', db.selectFrom('destinations').select('secrets as value').limit(MAX_ROWS)],
    ['scan profiles', db.selectFrom('profile_credentials').select('credentials as value').limit(MAX_ROWS)],
    ['single sign-on', db.selectFrom('sso_providers').select('client_secret as value').limit(MAX_ROWS)],
    ['settings', db.selectFrom('settings').select('value')],
  ] as const;

  const samples: SealedSample[] = [];
  // A new database has no tables to ask yet, and one of an earlier format lacks some.
  for (const [kind, query] of sources)
    for (const { value } of await query.execute().catch(() => []))
      for (const sealed of value.match(SEALED_TEXT) ?? []) samples.push({ kind, sealed });
  return samples;
}
