import { crc32 } from 'node:zlib';
import { fromBufferPromise } from 'yauzl';
import { inMebibytes } from '../../../shared/catalogue/units.js';
import { BadFile } from '../../../shared/readers/problems.js';
import { messageOf } from '../../../shared/support/errors.js';
import { plural, truncate } from '../../../shared/support/text.js';
import { TEMPLATE_LIMITS } from '../format/files.js';

const BLOCK = 512;
const FILE_TYPE = { mask: 0o170000, link: 0o120000 };

/** As much of its start as tells an archive from other files. */
export const ARCHIVE_HEAD_BYTES = BLOCK;

/** A plain file. Its path is only ever a name: nothing is unpacked to the disk, and no link is followed. */
export interface ArchivedFile {
  path: string;
  size: number;
  modified: Date;
  read(): Promise<Buffer>;
}

export function isArchive(head: Buffer): boolean {
  return isZip(head) || head.toString('latin1', 257, 262) === 'ustar';
}

/** The files of a ZIP or tar archive. */
export async function* filesIn(bytes: AsyncIterable<Buffer>): AsyncGenerator<ArchivedFile> {
  const chunks: Buffer[] = [];
  let [size, count] = [0, 0];
  for await (const chunk of bytes) {
    size += chunk.length;
    if (size > TEMPLATE_LIMITS.feedBytes) throw tooManyBytes();
    chunks.push(chunk);
  }
  const archive = Buffer.concat(chunks.splice(0));
  for await (const file of isZip(archive) ? zippedFiles(archive) : tarredFiles(archive)) {
    if (++count > TEMPLATE_LIMITS.entries) throw tooManyFiles();
    yield file;
  }
}

export function tooManyBytes(): BadFile {
  return new BadFile(`it holds more than ${inMebibytes(TEMPLATE_LIMITS.feedBytes)}`);
}

export function tooManyFiles(): BadFile {
  return new BadFile(`it holds more than ${plural(TEMPLATE_LIMITS.entries, 'file')}`);
}

function isZip(head: Buffer): boolean {
  return /^504b0(?:304|506)/.test(head.toString('hex', 0, 4));
}

async function* zippedFiles(archive: Buffer): AsyncGenerator<ArchivedFile> {
  const damaged = (error: unknown): never => {
    throw new BadFile(`its ZIP data is damaged or cut short (${truncate(messageOf(error), 120)})`);
  };
  try {
    const zip = await fromBufferPromise(archive);
    for await (const entry of zip.eachEntry()) {
      const isLink = ((entry.externalFileAttributes >>> 16) & FILE_TYPE.mask) === FILE_TYPE.link;
      if (isLink || entry.fileName.endsWith('/')) continue;
      // The reader fails an entry as soon as it gives more than its declared size.
      const read = async (): Promise<Buffer> => {
        const content = Buffer.concat(await (await zip.openReadStreamPromise(entry)).toArray());
        if (crc32(content) !== entry.crc32) throw new Error('a checksum is wrong');
        return content;
      };
      const { fileName: path, uncompressedSize: size } = entry;
      yield { path, size, modified: entry.getLastModDate(), read: () => read().catch(damaged) };
    }
  } catch (error) {
    damaged(error);
  }
}

function* tarredFiles(archive: Buffer): Generator<ArchivedFile> {
  let longPath: string | undefined;
  for (let at = 0; ; ) {
    const header = archive.subarray(at, at + BLOCK);
    if (header.length === BLOCK && header.every((byte) => byte === 0)) return;
    const field = (start: number, length: number): string =>
      header.toString('utf8', start, start + length).replace(/\0.*/s, '');
    const octal = (start: number, length: number): number => Number.parseInt(field(start, length), 8);
    const size = octal(124, 12);
    const content = archive.subarray(at + BLOCK, at + BLOCK + size);
    const checksum = header.reduce((sum, byte, index) => sum + (index >= 148 && index < 156 ? 32 : byte), 0);
    if (header.length < BLOCK || content.length !== size || checksum !== octal(148, 8))
      throw new BadFile('its tar data is damaged or cut short');
    at += BLOCK + Math.ceil(size / BLOCK) * BLOCK;

    // GNU tar and pax each put a long path into an entry of its own, before the file's.
    const [type, prefix] = [field(156, 1), field(257, 6) === 'ustar' ? field(345, 155) : ''];
    const path = longPath ?? (prefix && `${prefix}/`) + field(0, 100);
    longPath = undefined;
    if (type === 'L') longPath = content.toString('utf8', 0, 4096).replace(/\0.*/s, '');
    else if (type === 'x') longPath = /^\d+ path=(.*)$/m.exec(content.toString('utf8', 0, 8192))?.[1];
    else if (type === '0' || type === '')
      yield { path, size, modified: new Date(1000 * octal(136, 12)), read: async () => content };
  }
}
