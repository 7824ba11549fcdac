import { PassThrough } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import type { FastifyReply } from 'fastify';
import { LIMITS } from '../../core/shared/catalogue/limits.js';
import { END_OF_EVENTS } from '../../core/shared/contracts/api/index.js';
import type { ScanUpdate } from '../../core/shared/contracts/events.js';
import { RateLimitError } from '../../core/shared/support/errors.js';

/** Keeps proxies from closing a quiet stream, and ends one whose caller was signed out. */
const CHECK_EVERY_MS = 15_000;
const RECONNECT_MS = 1000;

interface Watcher {
  userId: string;
  stop: AbortController;
  isStillAllowed(): Promise<boolean>;
}

/** Sends scans' updates as server-sent events. An event's id is its number, from which a client can resume. */
export class EventStreams {
  private readonly open = new Set<Watcher>();

  constructor(closing: AbortSignal) {
    closing.addEventListener('abort', () => {
      for (const { stop } of this.open) stop.abort();
    });
  }

  /** Ends the streams of those who may no longer watch. */
  async checkAll(): Promise<void> {
    await Promise.all([...this.open].map(check));
  }

  send(reply: FastifyReply, updates: AsyncIterable<ScanUpdate>, watcher: Watcher): FastifyReply {
    if (
      [...this.open].filter(({ userId }) => userId === watcher.userId).length >= LIMITS.eventStreamsPerUser
    ) {
      throw new RateLimitError(`At most ${LIMITS.eventStreamsPerUser} scans can be watched at once.`, 10);
    }
    const stream = new PassThrough();
    const checks = setInterval(async () => {
      if ((await check(watcher)) && stream.writable) stream.write(':\n\n');
    }, CHECK_EVERY_MS);
    this.open.add(watcher);
    // A failure destroys the stream, which Fastify logs.
    void pipeline(framesOf(updates, watcher.stop.signal), stream)
      .catch(() => {})
      .finally(() => {
        clearInterval(checks);
        this.open.delete(watcher);
      });
    return reply
      .type('text/event-stream')
      .headers({ 'x-accel-buffering': 'no', connection: 'close' })
      .send(stream);
  }
}

async function check(watcher: Watcher): Promise<boolean> {
  const isAllowed = await watcher.isStillAllowed().catch(() => false);
  if (!isAllowed) watcher.stop.abort();
  return isAllowed;
}

async function* framesOf(updates: AsyncIterable<ScanUpdate>, signal: AbortSignal): AsyncGenerator<string> {
  yield `retry: ${RECONNECT_MS}\n\n`;
  for await (const update of updates) {
    yield `${update.type === 'progress' ? '' : `id: ${update.seq}\n`}data: ${JSON.stringify(update)}\n\n`;
  }
  if (!signal.aborted) yield `event: ${END_OF_EVENTS}\ndata: {}\n\n`;
}
