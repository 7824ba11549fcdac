import type { Dispatcher } from 'undici';
import { onAbort, startDeadline } from '../../../shared/support/abort.js';
import { NetError } from '../errors.js';
import type { ResponseHeaders } from '../http-message.js';
import { targetOf } from '../written-url.js';
import type { Connection } from './connections.js';
import type { Outgoing } from './headers.js';
import { DRAINED_BYTES } from './receiver.js';

interface Item {
  url: URL;
  outgoing: Outgoing;
}

export interface BurstRequest {
  items: readonly Item[];
  /** For all of them together. */
  timeoutMs: number;
  signal: AbortSignal;
  onHead(item: Item, status: number, headers: ResponseHeaders): void;
}

/**
 * Writes GETs in one go, and drops the bodies of their responses. The requests share one deadline and one promise,
 * which at tens of thousands a second cost more than the requests do. After a failure the connection is of no use.
 */
export function pipeline(
  { client, socket }: Connection,
  { items, timeoutMs, signal, onHead }: BurstRequest,
): Promise<void> {
  const stops: (() => void)[] = [];
  let ended = 0;
  return new Promise<void>((resolve, reject) => {
    stops.push(
      onAbort(signal, () => reject(signal.reason)),
      startDeadline(timeoutMs, () =>
        reject(new NetError('timeout', `No response within ${timeoutMs / 1000} s`)),
      ),
    );
    let spareBytes = items.length * DRAINED_BYTES;
    // HTTP/1.1 answers in order, so one handler serves all.
    const handler: Dispatcher.DispatchHandler = {
      onRequestStart() {},
      onResponseStart(_, status, headers) {
        const item = items[ended];
        if (item && status >= 200) onHead(item, status, headers);
      },
      onResponseData(_, { length }) {
        spareBytes -= length;
        if (spareBytes < 0) reject(new NetError('local', 'The responses are too long to skip'));
      },
      onResponseEnd() {
        if (++ended === items.length) resolve();
      },
      onResponseError(_, error) {
        ended = Infinity;
        reject(error);
      },
    };
    socket?.cork();
    for (const { url, outgoing } of items)
      client.dispatch(
        { path: targetOf(url), method: 'GET', headers: outgoing.headers, blocking: false },
        handler,
      );
    // undici writes in an immediate of its own, which comes first.
    setImmediate(() => socket?.uncork());
  }).finally(() => {
    ended = Infinity;
    for (const stop of stops) stop();
  });
}
