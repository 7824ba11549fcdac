import { crc32, deflateRawSync } from 'node:zlib';
import { ParapetError } from './errors.js';

export interface ZipEntry {
  name: string;
  content: Buffer;
}

const SIGNATURES = { entry: 0x04034b50, listing: 0x02014b50, end: 0x06054b50 };
const VERSION = 20;
const NAMES_IN_UTF8 = 0x0800;
const DEFLATED = 8;

/** Little-endian fields, each as its width in bytes and its value. */
function fields(...all: (readonly [bytes: 2 | 4, value: number])[]): Buffer {
  return Buffer.concat(
    all.map(([bytes, value]) => {
      if (value >= 256 ** bytes)
        throw new ParapetError(
          'That is too much for one ZIP file. Export less at a time, or use "parapet backup".',
          'too_large',
        );
      const field = Buffer.alloc(bytes);
      field.writeUIntLE(value, 0, bytes);
      return field;
    }),
  );
}

function dosTimeOf(at: Date): number {
  const day = ((at.getUTCFullYear() - 1980) << 9) | ((at.getUTCMonth() + 1) << 5) | at.getUTCDate();
  return day * 0x10000 + ((at.getUTCHours() << 11) | (at.getUTCMinutes() << 5) | (at.getUTCSeconds() >> 1));
}

/** A ZIP file of up to 4 GiB, with one entry in memory at a time. */
export async function* zipOf(entries: AsyncIterable<ZipEntry>): AsyncGenerator<Buffer> {
  const time = dosTimeOf(new Date());
  const listings: Buffer[] = [];
  let offset = 0;
  for await (const { name, content } of entries) {
    const [path, packed] = [Buffer.from(name), deflateRawSync(content)];
    const facts = Buffer.concat([
      fields([2, VERSION], [2, NAMES_IN_UTF8], [2, DEFLATED], [4, time], [4, crc32(content)]),
      fields([4, packed.length], [4, content.length], [2, path.length], [2, 0]),
    ]);
    // No comment, the first disk, no attributes, and where the entry starts.
    const place = fields([2, 0], [2, 0], [2, 0], [4, 0], [4, offset]);
    listings.push(Buffer.concat([fields([4, SIGNATURES.listing], [2, VERSION]), facts, place, path]));
    const entry = Buffer.concat([fields([4, SIGNATURES.entry]), facts, path, packed]);
    offset += entry.length;
    yield entry;
  }
  const directory = Buffer.concat(listings);
  const count = [2, listings.length] as const;
  yield directory;
  yield fields([4, SIGNATURES.end], [2, 0], [2, 0], count, count, [4, directory.length], [4, offset], [2, 0]);
}
