import { randomBytes } from 'node:crypto';
import type { CookieSerializeOptions } from '@fastify/cookie';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { MAX_SESSION_MS } from '../../core/access/accounts/sessions.js';
import { KEY_BYTES, sealWith, unseal } from '../../core/platform/store/vault.js';
import { type Grant, SESSION_KEY_HEADER } from '../../core/shared/contracts/account.js';

type Kind = 'access' | 'refresh';

/**
 * The token in a cookie. A browser sends a host's cookies to all of its ports, so they are encrypted with a key that
 * only the dashboard's own origin keeps, and that comes in a header.
 */
export function cookieOf(request: FastifyRequest, kind: Kind): string | undefined {
  const [sealed, key] = [request.cookies[nameOf(request, kind)], sessionKeyOf(request)];
  return sealed && key ? unseal(sealed, key) : undefined;
}

/** The cookie is not verified here. */
export function hasSessionCookie(request: FastifyRequest): boolean {
  return Boolean(request.cookies[nameOf(request, 'access')]);
}

function sessionKeyOf({ headers }: FastifyRequest): string | undefined {
  return headers[SESSION_KEY_HEADER]?.toString();
}

/** A bearer token overrides the cookie. Other schemes are ignored, as they may be a proxy's own sign-in. */
export function bearerOf(request: FastifyRequest): string | undefined {
  return /^Bearer +(\S*)/i.exec(request.headers.authorization ?? '')?.[1];
}

/**
 * Gives the grant without its tokens, which no script is to see.
 * @param isRenewal The cookies' session goes on, and keeps its key, which other tabs are using.
 */
export function moveIntoCookies(reply: FastifyReply, grant: Grant, isRenewal: boolean): Grant {
  const key = isRenewal ? Buffer.from(sessionKeyOf(reply.request) ?? '', 'hex') : randomBytes(KEY_BYTES);
  reply.header(SESSION_KEY_HEADER, key.toString('hex'));
  const options = { ...optionsOf(reply.request), maxAge: MAX_SESSION_MS / 1000 };
  reply.setCookie(nameOf(reply.request, 'access'), sealWith(grant.access_token ?? '', key), options);
  reply.setCookie(nameOf(reply.request, 'refresh'), sealWith(grant.refresh_token ?? '', key), options);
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
  // Behind a proxy that terminates TLS, only the Origin header shows that the page uses HTTPS.
  const secure = request.protocol === 'https' || request.headers.origin?.startsWith('https:') === true;
  return { httpOnly: true, sameSite: 'strict', secure, path: request.server.prefix || '/' };
}
