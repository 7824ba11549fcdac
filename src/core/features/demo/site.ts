import { once } from 'node:events';
import { createServer, type IncomingMessage, type RequestListener, type Server } from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import type { AddressInfo } from 'node:net';
import { finished } from 'node:stream/promises';
import { openBooks } from './books.js';
import { selfSignedCertificate } from './certificate.js';
import { type PracticePages, practicePages } from './pages.js';

const ADDRESS = '127.0.0.1';
const MAX_FORM_LENGTH = 8192;

export interface PracticeSite {
  /** One for HTTP and one for HTTPS. */
  origins: string[];
  close(): void;
}

/** Serves the practice site on two loopback ports: those of `earlier` if they are free, or else any. */
export async function startPracticeSite(earlier: readonly string[] = []): Promise<PracticeSite> {
  const plain = createServer();
  const secure = createSecureServer(await selfSignedCertificate(ADDRESS));
  const origins = [await listen(plain, 'http', earlier[0]), await listen(secure, 'https', earlier[1])];
  const pages = practicePages(origins[0] ?? '', await openBooks());
  plain.on('request', serve(pages.http));
  secure.on('request', serve(pages.https));

  const close = (): void => {
    for (const server of [plain, secure]) server.close().closeAllConnections();
  };
  return { origins, close };
}

async function listen(server: Server, scheme: string, earlier: string | undefined): Promise<string> {
  const on = (port: number): Promise<unknown> => once(server.listen(port, ADDRESS), 'listening');
  await on(earlier ? Number(new URL(earlier).port) : 0).catch(() => on(0));
  return `${scheme}://${ADDRESS}:${(server.address() as AddressInfo).port}`;
}

function serve(pages: PracticePages): RequestListener {
  return async (request, response) => {
    const address = `http://${ADDRESS}${request.url}`;
    const url = URL.canParse(address) ? new URL(address) : undefined;
    const form = request.method === 'POST' ? await formOf(request) : undefined;
    const {
      status = 200,
      headers,
      body,
    } = (url &&
      pages.get(url.pathname)?.({
        url,
        form,
        origin: request.headers.origin,
        cookie: request.headers.cookie,
      })) ?? {
      status: 404,
      body: 'Not found',
    };
    response.writeHead(status, {
      server: 'PracticeServer/1.0',
      'content-type': 'text/html; charset=utf-8',
      ...headers,
    });
    response.end(body);
  };
}

async function formOf(request: IncomingMessage): Promise<URLSearchParams> {
  let body = '';
  request.on('data', (chunk: Buffer) => {
    body = (body + chunk.toString()).slice(0, MAX_FORM_LENGTH);
  });
  await finished(request).catch(() => {});
  return new URLSearchParams(body);
}
