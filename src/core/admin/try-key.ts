import type { Store } from '../store/store.js';

/** Throws unless the key opens what was last stored with it. Says what it showed. */
export async function tryKey({ db, vault }: Store): Promise<string> {
  const newest = db
    .selectFrom('scans')
    .select('id')
    .where('kind', '<>', 'import')
    .orderBy('created_at', 'desc')
    .limit(1);
  const sealed = await db
    .selectFrom('scan_plans')
    .select('plan')
    .where('scan_id', '=', newest)
    .executeTakeFirst();
  vault.open(sealed?.plan ?? vault.seal(''));
  return sealed ? 'It opens what the newest scan has stored.' : 'The key is ready.';
}
