import { PassThrough } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import type { FastifyReply } from 'fastify';
import { LIMITS } from '../../core/shared/catalogue/limits.js';
import { END_OF_EVENTS, EVENT_STREAM, KEEP_ALIVE_MS } from '../../core/shared/contracts/api/index.js';
import type { ChangeList } from '../../core/shared/contracts/changes.js';
import type { ScanUpdate } from '../../core/shared/contracts/events.js';
import { RateLimitError } from '../../core/shared/support/errors.js';

const RECONNECT_MS = 1000;
/** A browser has six connections to an origin for all its tabs, and needs some for other calls. */
const MAX_HELD_PER_BROWSER = 3;
/** A stream that has had nothing to send for this long has caught up. */
const QUIET_MS = 100;

export interface Watcher {
  userId: string;
  /** The session, if it came in a cookie. */
  browserId: string | undefined;
  stop: AbortController;
  /** Left out by a stream that checks this itself. */
  isStillAllowed?(): Promise<boolean>;
}

/** Holds a server's streams of server-sent events. */
export class EventStreams {
  private readonly open = new Set<Watcher>();

  constructor(private readonly closing: AbortSignal) {
    closing.addEventListener('abort', () => {
      for (const { stop } of this.open) stop.abort();
    });
  }

  /** Ends the streams of those who may no longer watch. */
  async checkAll(): Promise<void> {
    await Promise.all([...this.open].map(check));
  }

  /** A browser's further streams end once they have caught up. Their tabs come back for more, and so poll. */
  send(reply: FastifyReply, frames: AsyncIterable<string>, watcher: Watcher): FastifyReply {
    const own = [...this.open].filter(({ userId }) => userId === watcher.userId);
    if (own.length >= LIMITS.eventStreamsPerUser)
      throw new RateLimitError(
        `At most ${LIMITS.eventStreamsPerUser} event streams can be open at once.`,
        10,
      );
    const held = own.filter(({ browserId }) => browserId && browserId === watcher.browserId);
    const isBrief = held.length >= MAX_HELD_PER_BROWSER || this.closing.aborted;

    const stream = new PassThrough();
    stream.write(`retry: ${RECONNECT_MS}\n\n`);
    const checks = setInterval(async () => {
      if ((await check(watcher)) && stream.writable) stream.write(':\n\n');
    }, KEEP_ALIVE_MS);
    this.open.add(watcher);
    // A failure destroys the stream, which Fastify logs.
    void pipeline(isBrief ? untilQuiet(frames, watcher.stop) : frames, stream)
      .catch(() => {})
      .finally(() => {
        clearInterval(checks);
        this.open.delete(watcher);
      });
    return reply.type(EVENT_STREAM).headers({ 'x-accel-buffering': 'no', connection: 'close' }).send(stream);
  }
}

async function* untilQuiet(frames: AsyncIterable<string>, stop: AbortController): AsyncGenerator<string> {
  let timer: NodeJS.Timeout | undefined;
  for await (const frame of frames) {
    clearTimeout(timer);
    yield frame;
    timer = setTimeout(() => stop.abort(), QUIET_MS);
  }
}

async function check(watcher: Watcher): Promise<boolean> {
  const isAllowed = (await watcher.isStillAllowed?.().catch(() => false)) ?? true;
  if (!isAllowed) watcher.stop.abort();
  return isAllowed;
}

/** An event's id is its number, from which a client can resume. */
export async function* scanFrames(
  updates: AsyncIterable<ScanUpdate>,
  signal: AbortSignal,
): AsyncGenerator<string> {
  for await (const update of updates)
    yield frameOf(update, update.type === 'progress' ? undefined : update.seq);
  if (!signal.aborted) yield `event: ${END_OF_EVENTS}\ndata: {}\n\n`;
}

export async function* changeFrames(lists: AsyncIterable<ChangeList>): AsyncGenerator<string> {
  for await (const list of lists) yield frameOf(list, list.cursor);
}

function frameOf(data: object, id: string | number | undefined): string {
  return `${id === undefined ? '' : `id: ${id}\n`}data: ${JSON.stringify(data)}\n\n`;
}
