import { LIMITS } from '../../../shared/catalogue/limits.js';
import { inMebibytes } from '../../../shared/catalogue/units.js';
import { type Release, Semaphore } from '../../../shared/support/semaphore.js';
import { NetError, toNetError } from '../errors.js';
import { decompress } from './decompress.js';

const LARGE_BODY_BYTES = 512 * 1024;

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
  /** A large body is gathered in one piece, so that its chunks are collected early. Unwritten pages take no memory. */
  let large: Buffer | undefined;
  let size = 0;
  let release: Release | undefined;
  let failure: NetError | undefined;

  clock.start();
  try {
    for await (const chunk of decompress(source, contentEncoding)) {
      if (large) chunk.copy(large, size);
      else chunks.push(chunk);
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
        large = Buffer.allocUnsafeSlow(LIMITS.bodyBytes);
        Buffer.concat(chunks.splice(0)).copy(large);
      }
    }
  } catch (error) {
    failure = toNetError(signal.aborted ? signal.reason : error);
  } finally {
    release?.();
  }
  return { bytes: (large ?? Buffer.concat(chunks)).subarray(0, Math.min(size, firstBytes)), failure };
}
