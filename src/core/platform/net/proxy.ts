import type { Socket } from 'node:net';
import { unescape as percentDecode } from 'node:querystring';
import { ParapetError } from '../../shared/support/errors.js';
import { BufferedSocket } from './buffered-socket.js';
import { basicAuthorization } from './credentials.js';
import type { Resolve } from './dns.js';
import { NetError } from './errors.js';
import { type Destination, destinationOf, formatEndpoint } from './host.js';
import { dial } from './tcp.js';

export interface HttpProxy {
  host: string;
  port: number;
  /** The value of a Proxy-Authorization header. */
  authorization: string | null;
}

export function parseProxy(text: string): HttpProxy {
  const spelled = text.includes('://') ? text : `http://${text}`;
  const url = URL.canParse(spelled) ? new URL(spelled) : undefined;
  // The text is not repeated: it may hold a password.
  if (url?.protocol !== 'http:') throw new ParapetError('Give the proxy as http://HOST:PORT.');
  const { host, port } = destinationOf(url);
  const userinfo = percentDecode(`${url.username}:${url.password}`);
  return { host, port, authorization: url.username ? basicAuthorization(userinfo).value : null };
}

/** A connection to the proxy; for HTTPS and WebSockets, one that it has tunnelled to the destination. */
export async function connectThrough(
  proxy: HttpProxy,
  destination: Destination,
  {
    resolve,
    timeoutMs,
    signal,
    needsTunnel,
  }: { resolve: Resolve; timeoutMs: number; signal: AbortSignal; needsTunnel?: boolean },
): Promise<Socket> {
  const [address = ''] = await resolve(proxy.host, signal);
  const socket = await dial(address, proxy.port, timeoutMs, signal).catch((error: unknown) => {
    throw error instanceof NetError
      ? new NetError(error.kind, `The proxy cannot be reached. ${error.message}`)
      : error;
  });
  if (destination.scheme !== 'https' && !needsTunnel) return socket;

  const buffered = new BufferedSocket(socket, proxy.host, 0, signal);
  try {
    const endpoint = formatEndpoint(destination);
    const credentials = proxy.authorization ? `Proxy-Authorization: ${proxy.authorization}\r\n` : '';
    buffered.write(`CONNECT ${endpoint} HTTP/1.1\r\nHost: ${endpoint}\r\n${credentials}\r\n`);
    const { data } = await buffered.read((received) => received.includes('\r\n\r\n'), timeoutMs);
    const status = /^HTTP\/1\.\d (\d{3})/.exec(data.toString('latin1'))?.[1];
    if (!status?.startsWith('2'))
      throw new NetError('unreachable', `The proxy opened no tunnel (${status ?? 'no answer'})`);
    return socket.removeAllListeners('data');
  } catch (error) {
    buffered.close();
    throw error;
  }
}
