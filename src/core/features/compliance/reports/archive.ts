import { createHash } from 'node:crypto';
import type { Database } from '../../../platform/store/sql.js';
import { documentAsHtml } from '../../../results/formats/export/html/index.js';
import { type ZipEntry, zipOf } from '../../../shared/support/zip.js';
import { type CitedFile, filesCitedIn, readKeptFile } from '../cited-files.js';
import type { OpenedSnapshot } from '../snapshots.js';
import { snapshotAsDocument } from './document.js';

export function textEntry(name: string, content: string): ZipEntry {
  return { name, content: Buffer.from(content) };
}

/** A ZIP file that ends with the digest of each entry. */
export function zipWithDigests(entries: AsyncIterable<ZipEntry>): AsyncIterable<Buffer> {
  async function* withDigests(): AsyncGenerator<ZipEntry> {
    let sums = '';
    for await (const entry of entries) {
      sums += `${createHash('sha256').update(entry.content).digest('hex')}  ${entry.name}\n`;
      yield entry;
    }
    yield textEntry('SHA256SUMS', sums);
  }
  return zipOf(withDigests());
}

export function* reportEntriesOf(opened: OpenedSnapshot, stem: string): Generator<ZipEntry> {
  yield textEntry(`${stem}.html`, [...documentAsHtml(snapshotAsDocument(opened))].join(''));
  yield textEntry(`${stem}.json`, opened.json);
}

/** The snapshots' copies of these files, and a list of those that have none. */
export async function* keptEntriesOf(db: Database, files: Iterable<CitedFile>): AsyncGenerator<ZipEntry> {
  let missing = '';
  for (const { id, path, sha256 } of files) {
    const content = await readKeptFile(db, id);
    if (content) yield { name: path, content };
    else missing += `${sha256}  ${path}\n`;
  }
  if (missing)
    yield textEntry('MISSING.txt', `These files were erased before snapshots kept copies:\n\n${missing}`);
}

/** A snapshot's report with the evidence files that it cites. */
export function snapshotAsZip(db: Database, opened: OpenedSnapshot): AsyncIterable<Buffer> {
  async function* entries(): AsyncGenerator<ZipEntry> {
    yield* reportEntriesOf(opened, 'snapshot');
    yield* keptEntriesOf(db, filesCitedIn(opened.assessment));
  }
  return zipWithDigests(entries());
}
