import { statfs } from 'node:fs/promises';
import { versionOf } from '../../platform/store/migrate.js';
import { MIGRATIONS } from '../../platform/store/migrations/index.js';
import type { Store } from '../../platform/store/store.js';
import { ParapetError } from '../../shared/support/errors.js';

const MIN_FREE_BYTES = 20_000_000;

/** The endpoint is public, so the reasons name no path or address. */
export async function assertReady({ db, home }: Store): Promise<void> {
  const format = await versionOf(db).catch(() => Promise.reject(notReady('The database does not answer.')));
  if (format !== MIGRATIONS.length) throw notReady('A newer Parapet has upgraded the database.');
  if ((await freeBytesIn(home).catch(() => 0)) < MIN_FREE_BYTES)
    throw notReady("The data folder's disk is full, or the folder is gone.");
}

export async function freeBytesIn(folder: string): Promise<number> {
  const { bavail, bsize } = await statfs(folder);
  return bavail * bsize;
}

function notReady(reason: string): ParapetError {
  return new ParapetError(reason, 'unavailable');
}
