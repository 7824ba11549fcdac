import { END_OF_EVENTS, isActive, type ScanUpdate } from '../../core/shared/contracts/index.js';
import { hasCode } from '../support/errors.js';
import { call } from './client.js';
import { parseResponse } from './parse.js';
import { pause, RECONNECT_MS, readEvents } from './read-events.js';

export const POLL_MS = 5000;

export type Connection = 'live' | 'polling' | 'lost';

interface FollowOptions {
  signal: AbortSignal;
  /** Start after the event with this number. */
  after?: number;
  onUpdate: (update: ScanUpdate) => void;
  onConnection?: (connection: Connection) => void;
}

/**
 * Delivers each of a scan's events once, until the scan ends or the signal aborts.
 * A broken stream is resumed. If streaming does not work at all, it polls instead.
 */
export async function followScan(id: string, follower: FollowOptions): Promise<void> {
  const { signal, onUpdate, onConnection } = follower;
  let after = follower.after ?? 0;
  let isStreaming = true;
  let hasReceived = false;

  /** Whether the response came to its proper end. */
  async function read(follow: boolean): Promise<boolean> {
    let hasEnded = false;
    await readEvents(
      'watchScan',
      { id, after, follow },
      {
        signal,
        onOpen() {
          onConnection?.(follow ? 'live' : 'polling');
          hasReceived = true;
        },
        onEvent({ event, data }) {
          hasEnded = event === END_OF_EVENTS;
          if (hasEnded) return;
          const update = parseResponse<ScanUpdate>(data);
          if (update.type !== 'progress') after = update.seq;
          onUpdate(update);
        },
      },
    );
    return hasEnded;
  }

  async function poll(): Promise<boolean> {
    const { status } = await call('getScan', { id }, { signal });
    return (await read(false)) && !isActive(status);
  }

  while (!signal.aborted) {
    hasReceived = false;
    try {
      if (await (isStreaming ? read(true) : poll())) return;
    } catch (error) {
      if (hasCode(error, 'not_found', 'forbidden', 'unauthenticated')) throw error;
      if (!isStreaming && !signal.aborted) onConnection?.('lost');
    }
    await pause(isStreaming ? RECONNECT_MS : POLL_MS);
    isStreaming &&= hasReceived;
  }
}
