import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { now } from '../../platform/store/sql.js';
import type { Store } from '../../platform/store/store.js';
import { VERSION } from '../../shared/support/version.js';
import { writeBackupFile } from './file.js';
import { siteFileAsText } from './site-file.js';
import { withSnapshot } from './snapshot.js';

export interface BackupSummary {
  file: string;
  format: number;
  rows: number;
  has_key: boolean;
}

/** Writes everything that is stored into one file, as of one moment. */
export async function backUp(store: Store, file: string, { withKey = true } = {}): Promise<BackupSummary> {
  return withSnapshot(store, async ({ format, batches }) => {
    const key = withKey ? store.vault.exportKey() : null;
    const site = await siteFileAsText(store.home);
    const header = { parapet_backup: 1, format, version: VERSION, created_at: now(), key, site } as const;
    return { file, format, rows: await writeBackupFile(file, { header, batches }), has_key: key !== null };
  });
}

/** Backs up into the data folder, before a change that could not otherwise be undone. */
export async function backUpBefore(store: Store, change: 'upgrade' | 'restore'): Promise<string> {
  const folder = join(store.home, 'backups');
  await mkdir(folder, { recursive: true, mode: 0o700 });
  const file = join(folder, `before-${change}-${now().replace(/[:.]/g, '')}.backup`);
  // The key is left out: it stays in place, and a worker that was handed it must not write it to disk.
  await backUp(store, file, { withKey: false });
  return file;
}
