import { request } from 'node:http';
import type { Socket } from 'node:net';
import { formatNumber } from '../../shared/catalogue/units.js';
import { decompress } from '../net/http/decompress.js';
import { headerValues, type ResponseHead } from '../net/http-message.js';
import type { HttpProxy } from '../net/proxy.js';
import { FinalError, ResponseTooLarge } from './errors.js';

export interface Message {
  url: URL;
  method: string;
  /** By lower-case name. */
  headers: Readonly<Record<string, string>>;
  body?: string | Buffer;
}

export interface ExternalResponse extends ResponseHead {
  /** Decompressed, be it a content coding or a gzip file. */
  body: Buffer;
}

/**
 * Sends one request over a connection, reads the whole response, and closes the connection.
 * @param connection With `proxy`, it ends at that proxy and is no tunnel.
 */
export async function exchange(
  { socket, proxy }: { socket: Socket; proxy?: HttpProxy },
  { url, method, headers, body }: Message,
  maxBytes: number,
  signal: AbortSignal,
): Promise<ExternalResponse> {
  const options = {
    method,
    path: (proxy ? url.origin : '') + url.pathname + url.search,
    headers: {
      host: url.host,
      ...headers,
      ...(proxy?.authorization && { 'proxy-authorization': proxy.authorization }),
    },
    signal,
    createConnection: () => socket,
  };
  try {
    return await new Promise((resolve, reject) => {
      request(options, (source) => {
        const head = { url, status: source.statusCode ?? 0, headers: source.headersDistinct };
        readWhole(source, head, maxBytes).then((bytes) => resolve({ ...head, body: bytes }), reject);
      })
        .on('error', reject)
        .on('upgrade', () => reject(new FinalError('It answered by switching to another protocol')))
        .end(body);
    });
  } finally {
    socket.destroy();
  }
}

async function readWhole(
  source: AsyncIterable<Buffer>,
  head: ResponseHead,
  maxBytes: number,
): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of decompress(source, headerValues(head, 'content-encoding').join())) {
    size += chunk.length;
    if (size > maxBytes) {
      throw new ResponseTooLarge(`Its response is larger than the limit of ${formatNumber(maxBytes)} bytes`);
    }
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}
