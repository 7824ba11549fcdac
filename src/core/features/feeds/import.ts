import type { Actor } from '../../access/accounts/actor.js';
import { audit } from '../../access/accounts/audit.js';
import { type Database, now } from '../../platform/store/sql.js';
import { type ImportFile, refusalOf } from '../../results/imports/read-file.js';
import type { Fingerprint } from '../../scanner/intel/fingerprints.js';
import { progressIn } from '../../scanner/intel/nvd-progress.js';
import { countNvdRecords, cpesIn, detectableCpes, storeNvdRecords } from '../../scanner/intel/nvd-store.js';
import type { NvdPage, ParsedFeed } from '../../scanner/intel/read/parsed-feed.js';
import { feedRows, saveFeedRow, storeFeedSnapshot } from '../../scanner/intel/stored.js';
import { rankFindings } from '../../scanner/intel/threats.js';
import { readAnyFeed } from '../../scanner/templates/feed/read-feed.js';
import type { ResponseOf } from '../../shared/contracts/api/index.js';
import { BadFile } from '../../shared/readers/problems.js';
import { unlessAborted } from '../../shared/support/abort.js';
import { ParapetError } from '../../shared/support/errors.js';
import { plural } from '../../shared/support/text.js';

type Imported = ResponseOf<'importFeeds'>['files'];

/** Every file is read before any is stored, so a bad one changes nothing. */
export async function importFeeds(
  db: Database,
  files: readonly ImportFile[],
  actor: Actor,
  signal: AbortSignal,
): Promise<Imported> {
  if (files.length === 0) throw new ParapetError('Give at least one file.');
  const wanted = await detectableCpes(db);
  const parsedFiles = new Map<ImportFile, ParsedFeed>();
  for (const file of files) {
    const parsed = await unlessAborted(readAnyFeed(file.bytes, wanted, signal), signal).catch(
      (error: unknown) => {
        throw error instanceof BadFile ? refusalOf(file, error) : error;
      },
    );
    for (const cpe of cpesIn(fingerprintsIn(parsed))) wanted.add(cpe);
    parsedFiles.set(file, parsed);
  }

  if ([...parsedFiles.values()].filter(({ feed }) => feed === 'templates').length > 1)
    throw new ParapetError(
      'Templates replace those that are stored, so give them all in one folder or archive.',
    );

  const imported: Imported = [];
  for (const [{ name }, parsed] of parsedFiles) {
    await storeFeed(db, parsed, signal);
    const entries = sizeOf(parsed);
    await audit(db, actor, 'feed.import', parsed.feed, `${plural(entries, 'entry', 'entries')} from ${name}`);
    imported.push({ name, feed: parsed.feed, entries, skipped: parsed.skipped });
  }
  return imported;
}

export async function storeFeed(db: Database, parsed: ParsedFeed, signal: AbortSignal): Promise<void> {
  if (parsed.feed === 'nvd') return storeNvdFile(db, parsed);
  await storeFeedSnapshot(db, parsed, signal);
  if (parsed.feed === 'kev' || parsed.feed === 'epss') await rankFindings(db);
}

async function storeNvdFile(db: Database, { records, date = now() }: NvdPage): Promise<void> {
  await storeNvdRecords(db, records);
  const row = (await feedRows(db)).get('nvd');
  // Importing one file does not make the fetched data any newer.
  const updated_at = progressIn(row)?.since ?? [date, row?.updated_at ?? ''].sort()[1];
  await saveFeedRow(db, 'nvd', { entries: await countNvdRecords(db), updated_at });
}

function fingerprintsIn(parsed: ParsedFeed): Fingerprint[] {
  return parsed.feed === 'recog' ? [...parsed.entries.values()].flat() : [];
}

export function sizeOf(parsed: ParsedFeed): number {
  if (parsed.feed === 'nvd') return parsed.size - parsed.skipped;
  return parsed.feed === 'recog' ? fingerprintsIn(parsed).length : (parsed.size ?? parsed.entries.size);
}
