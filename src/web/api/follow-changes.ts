import {
  type Change,
  type ChangeList,
  type InputOf,
  KEEP_ALIVE_MS,
} from '../../core/shared/contracts/index.js';
import { call } from './client.js';
import { pause, RECONNECT_MS, readEvents, SILENCE_MS } from './read-events.js';

/** How long to poll before trying a stream again. */
const POLLING_MS = 60_000;

interface Follower {
  signal: AbortSignal;
  /** Called with every response, even one with no change. The next request waits for it. */
  onChanges: (changes: Change[]) => Promise<void>;
  onConnection: (isConnected: boolean) => void;
}

/** Where a tab has got to. It outlasts each connection, so a tab that slept misses nothing. */
export class ChangeCursor {
  private listed = new Set<string>();

  constructor(public after: string | undefined) {}

  /** Gives the changes that are new. */
  advance({ changes, cursor }: ChangeList): Change[] {
    this.after = cursor;
    const before = this.listed;
    this.listed = new Set(changes.map((change) => JSON.stringify(change)));
    return changes.filter((change) => !before.has(JSON.stringify(change)));
  }
}

function poll(input: InputOf<'listChanges'>, signal: AbortSignal): Promise<ChangeList> {
  return call('listChanges', input, {
    signal: AbortSignal.any([signal, AbortSignal.timeout(KEEP_ALIVE_MS)]),
  });
}

/** Follows the server's changes until the signal aborts: by a stream, or by polling where a stream does not work. */
export async function followChanges(cursor: ChangeCursor, follower: Follower): Promise<void> {
  const { signal, onChanges, onConnection } = follower;
  let handled: Promise<unknown> = Promise.resolve();
  let pollsUntil = 0;
  let failures = 0;
  const take = (list: ChangeList): void => {
    failures = 0;
    onConnection(true);
    handled = onChanges(cursor.advance(list));
  };

  while (!signal.aborted) {
    const input = { after: cursor.after };
    const isPolling = failures > 0 || Date.now() < pollsUntil;
    try {
      if (isPolling) take(await poll(input, signal));
      else {
        // This holds if the stream never opens.
        pollsUntil = Date.now() + POLLING_MS;
        const onOpen = (): void => {
          pollsUntil = 0;
        };
        await readEvents('listChanges', input, {
          signal,
          onOpen,
          onEvent: ({ data }) => take(JSON.parse(data)),
        });
      }
    } catch {
      if (++failures > 1 && !signal.aborted) onConnection(false);
      // The server is away, which says nothing against streams.
      if (isPolling) pollsUntil = 0;
    }
    await Promise.all([handled, pause(Math.min(Math.max(failures, 1) * RECONNECT_MS, SILENCE_MS))]);
  }
}
