import type { Socket } from 'node:net';
import { LIMITS } from '../../../shared/catalogue/limits.js';
import { onAbort, TimeoutError, unlessAborted, within } from '../../../shared/support/abort.js';
import { NetError } from '../errors.js';
import type { ResponseHead } from '../http-message.js';
import type { Body } from './body.js';
import type { ExchangeRequest } from './exchange.js';

/** What a server may send over one connection. */
const MAX_BYTES = 4 * LIMITS.bodyBytes;

export type WebSocketMessage = string | Buffer;

/** The side of a WebSocket that the gate connects to a server. */
export interface WebSocketClient {
  protocols: string[];
  /** Closes the connection. */
  signal: AbortSignal;
  onOpen(send: (message: WebSocketMessage) => void): void;
  onMessage(message: WebSocketMessage): void;
  onClose(): void;
}

/** Makes the handshake on a connection of its own, which then stays open for the client. */
export async function openWebSocket(
  socket: Socket,
  client: WebSocketClient,
  { message: { url, headers }, timeoutMs, signal, onHead }: ExchangeRequest,
): Promise<ResponseHead & Body> {
  const { Client, WebSocket } = await import('undici');
  const dispatcher = new Client(url.origin, {
    // undici stalls if it is called back at once.
    connect: (_, callback) =>
      queueMicrotask(() =>
        socket.destroyed ? callback(new Error('The connection was closed'), null) : callback(null, socket),
      ),
    webSocket: { maxPayloadSize: LIMITS.bodyBytes },
  });
  const close = (): void => {
    stopListening();
    socket.destroy();
    void dispatcher.destroy();
  };
  const stopListening = onAbort(client.signal, close);

  try {
    const webSocket = new WebSocket(url, { protocols: client.protocols, headers, dispatcher });
    webSocket.binaryType = 'arraybuffer';
    let received = 0;
    webSocket.onmessage = ({ data }: { data: string | ArrayBuffer }) => {
      const message = typeof data === 'string' ? data : Buffer.from(data);
      received += message.length;
      if (received > MAX_BYTES) close();
      else client.onMessage(message);
    };
    const opening = new Promise((resolve, reject) => {
      webSocket.onopen = resolve;
      webSocket.onerror = () => reject(new NetError('protocol', 'The server refused the WebSocket'));
    });
    await unlessAborted(within(timeoutMs, opening), signal);
    webSocket.onclose = () => {
      close();
      client.onClose();
    };
    client.onOpen((message) => webSocket.send(message));
  } catch (error) {
    close();
    throw error instanceof TimeoutError
      ? new NetError('timeout', `No response within ${timeoutMs / 1000} s`)
      : error;
  }
  const head = { url, status: 101, headers: {} };
  onHead(head);
  return { ...head, bytes: Buffer.alloc(0), failure: undefined };
}
