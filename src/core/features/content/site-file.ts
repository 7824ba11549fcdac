import { join } from 'node:path';
import { Low } from 'lowdb';
import { JSONFile } from 'lowdb/node';
import * as z from 'zod';
import { SITE_SCHEMAS } from '../../platform/settings/site-keys.js';
import { EVERYONE } from '../../platform/store/changes/topics.js';
import type { Database } from '../../platform/store/sql.js';
import type { Store } from '../../platform/store/store.js';
import { DEFAULT_SITE_NAME } from '../../shared/catalogue/site.js';
import { pageContentSchema, pageIdSchema } from '../../shared/contracts/content.js';
import { codeOf, messageOf, ParapetError } from '../../shared/support/errors.js';
import { validate } from '../../shared/support/validate.js';

export const SITE_FILE = 'site.json';

/** Long enough to outlast the lock of a killed process, which goes stale after ten seconds. */
const LOCK_RETRIES = { retries: 60, minTimeout: 10, maxTimeout: 250, factor: 1.5 };

// Loose, so that a save keeps what a newer version has written.
const siteFileSchema = z.looseObject({
  settings: z.looseObject(SITE_SCHEMAS).partial().default({}),
  pages: z.partialRecord(pageIdSchema, pageContentSchema.partial()).default({}),
});

/** Holds only what an admin has changed. */
export type SiteFile = z.infer<typeof siteFileSchema>;

async function open(home: string): Promise<Low<SiteFile>> {
  const path = join(home, SITE_FILE);
  const file = new Low(new JSONFile<SiteFile>(path), untouched());
  try {
    await file.read();
    file.data = validate(siteFileSchema, file.data, 'content');
    return file;
  } catch (error) {
    const problem =
      error instanceof SyntaxError ? 'it is not valid JSON' : (codeOf(error) ?? messageOf(error));
    throw new ParapetError(
      `${path} is damaged (${problem}), and was left as it is. Fix or restore it, or remove it to begin afresh.`,
    );
  }
}

function untouched(): SiteFile {
  return { settings: {}, pages: {} };
}

/** It needs no lock, since a write replaces the file in one step. */
export async function readSiteFile(home: string): Promise<SiteFile> {
  return (await open(home)).data;
}

/** For anonymous users: a damaged file must not block signing in. Admins are shown the problem. */
export function siteFileOrDefaults(home: string): Promise<SiteFile> {
  return readSiteFile(home).catch(untouched);
}

export function problemOfSiteFile(home: string): Promise<string | null> {
  return readSiteFile(home).then(() => null, messageOf);
}

export function siteNameOf({ settings }: SiteFile): string {
  return settings.site_name ?? DEFAULT_SITE_NAME;
}

/** Changes the file and the database together: if either write fails, both stay as they were. */
export async function changeSiteFile<Result>(
  { db, home, changes }: Store,
  change: (site: SiteFile, trx: Database) => Promise<Result>,
): Promise<Result> {
  const release = await lockFile(join(home, SITE_FILE));
  try {
    const file = await open(home);
    const before = structuredClone(file.data);
    let isWritten = false;
    const writing = db.transaction().execute(async (trx) => {
      const result = await change(file.data, trx);
      await write(file);
      isWritten = true;
      return result;
    });
    return await writing.catch(async (error: unknown) => {
      file.data = before;
      if (isWritten) await write(file);
      throw error;
    });
  } finally {
    changes.note('site', EVERYONE);
    await release().catch(() => {});
  }
}

async function write(file: Low<SiteFile>): Promise<void> {
  await file.write().catch((error: unknown) => {
    throw new ParapetError(
      `${SITE_FILE} cannot be written (${codeOf(error)}). Nothing was saved. Check the data folder and its disk.`,
    );
  });
}

async function lockFile(path: string): Promise<() => Promise<void>> {
  // The package installs signal handlers as it loads, so only a process that writes imports it.
  const { lock } = (await import('proper-lockfile')).default;
  // By default, a lock that was lost would end the process.
  return lock(path, { realpath: false, retries: LOCK_RETRIES, onCompromised: () => {} }).catch(
    (error: unknown) => {
      throw new ParapetError(
        `${path} cannot be locked (${codeOf(error)}). Nothing was saved. Try again in a moment.`,
      );
    },
  );
}

export async function readSiteName(home: string): Promise<string> {
  return siteNameOf(await siteFileOrDefaults(home));
}
