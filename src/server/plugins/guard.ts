import type { FastifyInstance, FastifyRequest } from 'fastify';
import type { Actor } from '../../core/access/accounts/actor.js';
import { authenticate } from '../../core/access/accounts/authenticate.js';
import type { Caller } from '../../core/api/context.js';
import { classifyAddress, isAddress } from '../../core/platform/net/address.js';
import type { Serving } from '../../core/platform/settings/settings.js';
import type { Database } from '../../core/platform/store/sql.js';
import { ACCESS_LEVELS, type Access } from '../../core/shared/contracts/api/index.js';
import type { ParapetOptions } from '../runtime/options.js';
import { bearerOf, cookieOf } from './cookies.js';
import { assertKnownHost } from './origins.js';

declare module 'fastify' {
  interface FastifyContextConfig {
    /** Who may use a route of Parapet's. A route that does not declare it is refused at registration. */
    access?: Access;
  }
}

const SIGNS_OF_A_PROXY = [
  'forwarded',
  'x-forwarded-for',
  'x-forwarded-host',
  'x-forwarded-proto',
  'x-real-ip',
  'via',
];

export function guardRoutes(app: FastifyInstance, db: Database, options: ParapetOptions): void {
  app.addHook('onRoute', ({ method, url, config }) => {
    if (!ACCESS_LEVELS.some((level) => level === config?.access))
      throw new Error(`${method} ${url} declares no access`);
  });
  app.addHook('onRequest', (request) => assertKnownHost(request, db, options));
}

export async function callerOf(request: FastifyRequest, db: Database, serving: Serving): Promise<Caller> {
  // A proxy in front of a loopback server exposes it, whether or not anyone said so.
  const isLocal = isAddress(request.ip) && classifyAddress(request.ip) === 'loopback';
  const isExposed = serving.isExposed || !isLocal || showsProxy(request);
  return {
    actor: await actorOf(request, db),
    site: { ...serving, isExposed },
    source: request.ip,
    userAgent: request.headers['user-agent'] ?? '',
    refreshToken: cookieOf(request, 'refresh'),
  };
}

export async function actorOf(request: FastifyRequest, db: Database): Promise<Actor | undefined> {
  const secret = bearerOf(request) ?? cookieOf(request, 'access');
  return secret ? authenticate(db, secret, request.ip) : undefined;
}

/** Unless it is told otherwise nginx adds no header, but it speaks HTTP/1.0, as no browser does. */
function showsProxy({ headers, raw }: FastifyRequest): boolean {
  return raw.httpVersion === '1.0' || SIGNS_OF_A_PROXY.some((header) => header in headers);
}
