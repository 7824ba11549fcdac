import { pipeline, Readable, type Transform } from 'node:stream';
import { constants, createBrotliDecompress, createGunzip, createInflate, createInflateRaw } from 'node:zlib';
import { NetError } from '../errors.js';

export const ACCEPT_ENCODING = 'gzip, deflate, br';

const MAX_CODINGS = 3;
const MAGIC_BYTES = 2;

/** Undoes a response's content codings as a stream, so that a bomb is inflated only as far as it is read. */
export function decompress(source: AsyncIterable<Buffer>, contentEncoding: string): AsyncIterable<Buffer> {
  const codings = contentEncoding.toLowerCase().match(/[\w-]+/g) ?? [];
  if (codings.length > MAX_CODINGS)
    throw new NetError('protocol', 'The response is compressed too many times over');
  // The innermost layer is for a gzip file, such as a sitemap, which no header announces.
  return ['gzip', ...codings].reduceRight(undo, source);
}

async function* undo(source: AsyncIterable<Buffer>, coding: string): AsyncGenerator<Buffer> {
  const chunks = source[Symbol.asyncIterator]();
  try {
    let start: Buffer = Buffer.alloc(0);
    while (start.length < MAGIC_BYTES) {
      const next = await chunks.next();
      if (next.done) break;
      start = start.length === 0 ? next.value : Buffer.concat([start, next.value]);
    }
    if (start.length === 0) return;

    const whole = (async function* (): AsyncGenerator<Buffer> {
      yield start;
      yield* { [Symbol.asyncIterator]: () => chunks };
    })();
    const decoder = decoderFor(coding, start);
    yield* decoder ? pipeline(Readable.from(whole, { objectMode: false }), decoder, () => {}) : whole;
  } finally {
    // Not awaited: a read from a stalled server may be pending, and ends only when the request is aborted.
    chunks.return?.().catch(() => {});
  }
}

/** Chooses the decoder by magic bytes where it can, since servers mislabel encodings. */
function decoderFor(coding: string, start: Buffer): Transform | undefined {
  const [first = 0, second = 0] = start;
  const options = { finishFlush: constants.Z_SYNC_FLUSH, chunkSize: 64 * 1024 };
  switch (coding) {
    case 'gzip':
    case 'x-gzip':
      return first === 0x1f && second === 0x8b ? createGunzip(options) : undefined;
    case 'deflate': {
      const hasZlibHeader = (first & 0x0f) === 8 && ((first << 8) | second) % 31 === 0;
      return hasZlibHeader ? createInflate(options) : createInflateRaw(options);
    }
    case 'br':
      return createBrotliDecompress({ chunkSize: options.chunkSize });
    case 'zstd':
    case 'compress':
      throw new NetError('protocol', `The response is compressed with ${coding}, which was not asked for`);
    default:
      return undefined;
  }
}
