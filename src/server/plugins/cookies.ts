import type { CookieSerializeOptions } from '@fastify/cookie';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { LONGEST_SESSION_MS } from '../../core/accounts/sessions.js';
import type { Grant } from '../../core/contracts/account.js';

type Kind = 'access' | 'refresh';

export function cookieOf(request: FastifyRequest, kind: Kind): string | undefined {
  return request.cookies[nameOf(request, kind)] || undefined;
}

/** It takes the place of the cookie. Another scheme does not, as it may be that of a proxy's own sign-in. */
export function bearerOf(request: FastifyRequest): string | undefined {
  return /^Bearer +(\S*)/i.exec(request.headers.authorization ?? '')?.[1];
}

/** Gives the grant without its tokens, which no script is to see. */
export function moveIntoCookies(reply: FastifyReply, grant: Grant): Grant {
  const options = { ...optionsOf(reply.request), maxAge: LONGEST_SESSION_MS / 1000 };
  reply.setCookie(nameOf(reply.request, 'access'), grant.access_token ?? '', options);
  reply.setCookie(nameOf(reply.request, 'refresh'), grant.refresh_token ?? '', options);
  return { ...grant, access_token: null, refresh_token: null };
}

export function clearCookies(reply: FastifyReply): void {
  for (const kind of ['access', 'refresh'] as const)
    reply.clearCookie(nameOf(reply.request, kind), optionsOf(reply.request));
}

/** A browser shares cookies between the ports of a host, where two servers would sign each other's users out. */
function nameOf(request: FastifyRequest, kind: Kind): string {
  return `parapet_${kind}_${request.socket.localPort ?? 0}`;
}

function optionsOf(request: FastifyRequest): CookieSerializeOptions {
  // Behind a proxy that ends TLS, the page's origin is what tells.
  const secure = request.protocol === 'https' || request.headers.origin?.startsWith('https:') === true;
  return { httpOnly: true, sameSite: 'strict', secure, path: request.server.prefix || '/' };
}
