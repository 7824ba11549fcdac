import type { AddressInfo } from 'node:net';
import { hostname } from 'node:os';
import { Server as TlsServer } from 'node:tls';
import cookie from '@fastify/cookie';
import multipart from '@fastify/multipart';
import type { FastifyInstance } from 'fastify';
import { originOf } from '../core/platform/net/host.js';
import type { Serving } from '../core/platform/settings/settings.js';
import { LIMITS } from '../core/shared/catalogue/limits.js';
import { answerError } from './plugins/errors.js';
import { guardRoutes } from './plugins/guard.js';
import { setSecurityHeaders } from './plugins/headers.js';
import { servePages } from './plugins/pages.js';
import { addApiRoutes } from './routes/api.js';
import type { ParapetOptions } from './runtime/options.js';
import { Runtime } from './runtime/runtime.js';

/** A Fastify plugin that serves Parapet under its prefix, and runs its scans. Nothing of it reaches the host's routes. */
export async function parapet(app: FastifyInstance, options: ParapetOptions): Promise<void> {
  await mount(app, await Runtime.open(options, app.log), options);
}

/** Takes over the runtime, and closes it with the server. */
export async function mount(app: FastifyInstance, runtime: Runtime, options: ParapetOptions): Promise<void> {
  const serving = (): Promise<Serving> => runtime.start(() => describeServer(app, options));
  app.addHook('onListen', async () => void (await serving()));
  app.addHook('preClose', async () => runtime.beginClosing());
  app.addHook('onClose', () => runtime.close());

  // A form of another site can send plain text without asking, and JSON only with this server's consent.
  app.removeContentTypeParser(['text/plain', 'application/json', 'application/x-www-form-urlencoded']);
  const parseJson = app.getDefaultJsonParser('error', 'error');
  app.addContentTypeParser<Buffer>('application/json', { parseAs: 'buffer' }, (request, body, done) => {
    // A large one is left for a helper process to parse.
    if (body.length > LIMITS.requestBytes) done(null, body);
    else void parseJson(request, body.toString().trim() || '{}', done);
  });
  if (!app.hasRequestDecorator('cookies')) await app.register(cookie);
  if (!app.hasRequestDecorator('isMultipart')) await app.register(multipart);

  await setSecurityHeaders(app, options);
  app.setErrorHandler(answerError);
  await servePages(app, runtime.store);
  guardRoutes(app, runtime.store.db, options);
  addApiRoutes(app, runtime, options, serving);
}

export function describeServer(
  app: FastifyInstance,
  { url, isExposed = true }: ParapetOptions,
): Omit<Serving, 'practiceOrigins'> {
  const listening = app.server.address();
  const { address, port }: Pick<AddressInfo, 'address' | 'port'> =
    typeof listening === 'object' && listening ? listening : { address: 'localhost', port: 80 };
  const host = ['0.0.0.0', '::'].includes(address) ? hostname() : address;
  const origin = originOf(app.server instanceof TlsServer ? 'https' : 'http', host, port);
  return { url: (url ?? origin + app.prefix).replace(/\/+$/, ''), isExposed };
}
