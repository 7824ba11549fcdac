import { existsSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { folderOwner } from '../../core/access/accounts/actor.js';
import { audit } from '../../core/access/accounts/audit.js';
import { withStore } from '../../core/api/open-store.js';
import { backUp } from '../../core/features/backup/back-up.js';
import { restore as restoreFile } from '../../core/features/backup/restore.js';
import { toJson } from '../../core/results/formats/export/json.js';
import { dayOf } from '../../core/shared/catalogue/units.js';
import { ParapetError } from '../../core/shared/support/errors.js';
import { plural } from '../../core/shared/support/text.js';
import { LOCAL } from '../config/keys.js';
import type { Flags } from '../support/options.js';
import { print, tell } from '../support/terminal.js';

export async function backup([given = '']: string[], flags: Flags): Promise<void> {
  assertLocal(flags);
  const isFolder = statSync(given, { throwIfNoEntry: false })?.isDirectory();
  const file = resolve(isFolder ? join(given, `parapet-${dayOf()}.backup`) : given);
  if (existsSync(file) && !flags.force) throw new ParapetError(`${file} exists. Add --force to replace it.`);

  await withStore(async (store) => {
    const summary = await backUp(store, file, { withKey: flags.key !== false });
    // A full disk is one reason to make a backup, and must not fail it.
    await audit(store.db, folderOwner(), 'backup.create', file).catch(() => {});
    if (flags.format === 'json') return print(toJson(summary));
    tell(`Backed up ${plural(summary.rows, 'row')} of ${store.location} to ${file}.`);
    if (summary.has_key) tell('It holds the key to the stored credentials, so keep it private.');
  });
}

export async function restore([file = '']: string[], flags: Flags): Promise<void> {
  assertLocal(flags);
  await withStore(async (store) => {
    const summary = await restoreFile(store, file, { force: flags.force === true });
    if (flags.format === 'json') await print(toJson(summary));
    else tell(`Restored ${plural(summary.rows, 'row')} of ${summary.created_at} into ${store.location}.`);
    if (summary.replaced) tell(`What was there before is in ${summary.replaced}.`);
    if (summary.unreadable_secrets === 0) return;
    tell(
      `Warning: no key here opens ${plural(summary.unreadable_secrets, 'encrypted value')}. Findings and reports are ` +
        `whole. For retests, two-factor sign-in and integrations, copy the old secret.key into ${store.home}.`,
    );
  });
}

function assertLocal({ server }: Flags): void {
  if (server === undefined || server === LOCAL) return;
  throw new ParapetError("Backups are made and restored on the server's own machine. Run this there.");
}
