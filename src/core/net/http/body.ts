import { LIMITS } from '../../catalogue/limits.js';
import { type Release, Semaphore } from '../../support/semaphore.js';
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
): Promise<Body> {
  const chunks: Buffer[] = [];
  let size = 0;
  let release: Release | undefined;
  let failure: NetError | undefined;

  clock.start();
  try {
    for await (const chunk of decompress(source, contentEncoding)) {
      chunks.push(chunk);
      size += chunk.length;
      if (size > LIMITS.bodyBytes) {
        throw new NetError(
          'protocol',
          `The body is larger than the limit of ${LIMITS.bodyBytes / 2 ** 20} MiB`,
        );
      }
      if (size > LARGE_BODY_BYTES && !release) {
        clock.stop();
        release = await largeBodies.acquire(signal);
        clock.start();
      }
    }
  } catch (error) {
    failure = toNetError(signal.aborted ? signal.reason : error);
  } finally {
    release?.();
  }
  return { bytes: Buffer.concat(chunks, Math.min(size, LIMITS.bodyBytes)), failure };
}
