import { LIMITS } from '../../../shared/catalogue/limits.js';
import { inMebibytes, MEBIBYTE } from '../../../shared/catalogue/units.js';
import { noteBodyRead } from '../../../shared/support/heap.js';
import { type Release, Semaphore } from '../../../shared/support/semaphore.js';
import { NetError, toNetError } from '../errors.js';
import { decompress } from './decompress.js';

const LARGE_BODY_BYTES = 512 * 1024;
/** From this size a body is gathered in one piece, so that its chunks are collected early. */
const HUGE_BODY_BYTES = 4 * MEBIBYTE;
/** Unwritten pages take no memory. glibc gives a block of this size back to the system, and may keep a smaller one. */
const PIECE_BYTES = Math.max(LIMITS.bodyBytes, 32 * MEBIBYTE);

// However many requests are in flight, only this many may grow large at once. That bounds memory.
const largeBodies = new Semaphore(2);

export interface Body {
  bytes: Buffer;
  /** What stopped the reading early. */
  failure: NetError | undefined;
}

export interface BodyClock {
  /** Starts the time allowed for the body anew. */
  start(): void;
  stop(): void;
}

/** Reads a body up to the size limit, and keeps what it has if the reading fails. */
export async function readBody(
  source: AsyncIterable<Buffer>,
  contentEncoding: string,
  clock: BodyClock,
  signal: AbortSignal,
  firstBytes = Number.POSITIVE_INFINITY,
): Promise<Body> {
  const chunks: Buffer[] = [];
  let piece: Buffer | undefined;
  let size = 0;
  let release: Release | undefined;
  let failure: NetError | undefined;

  clock.start();
  try {
    for await (const chunk of decompress(source, contentEncoding)) {
      if (piece) chunk.copy(piece, size);
      else chunks.push(chunk);
      noteBodyRead(size, size + chunk.length);
      size += chunk.length;
      if (size >= firstBytes) break;
      if (size > LIMITS.bodyBytes) {
        throw new NetError(
          'protocol',
          `The body is larger than the limit of ${inMebibytes(LIMITS.bodyBytes)}`,
        );
      }
      if (size > LARGE_BODY_BYTES && !release) {
        clock.stop();
        release = await largeBodies.acquire(signal);
        clock.start();
      }
      if (size > HUGE_BODY_BYTES && !piece) {
        piece = Buffer.allocUnsafeSlow(PIECE_BYTES);
        let at = 0;
        for (const early of chunks.splice(0)) at += early.copy(piece, at);
      }
    }
  } catch (error) {
    failure = toNetError(signal.aborted ? signal.reason : error);
  } finally {
    release?.();
  }
  return {
    bytes: (piece ?? Buffer.concat(chunks)).subarray(0, Math.min(size, firstBytes, LIMITS.bodyBytes)),
    failure,
  };
}
