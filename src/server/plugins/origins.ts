import type { FastifyRequest } from 'fastify';
import { isAddress } from '../../core/platform/net/address.js';
import { readSettings } from '../../core/platform/settings/settings.js';
import type { Database } from '../../core/platform/store/sql.js';
import { ForbiddenError } from '../../core/shared/support/errors.js';
import { truncate } from '../../core/shared/support/text.js';
import type { ParapetOptions } from '../runtime/options.js';
import { bearerOf, cookieOf } from './cookies.js';

/**
 * A web page can point a name of its own at this server's address, and then read the responses as its own.
 * It cannot do so with an address or with `localhost`, so only other names must be known.
 */
export async function assertKnownHost(
  request: FastifyRequest,
  db: Database,
  options: ParapetOptions,
): Promise<void> {
  for (const given of new Set([request.headers.host, request.host])) {
    const name = hostnameOf(`http://${given}`);
    const known = [
      'localhost',
      hostnameOf(options.url),
      ...(options.hosts ?? []).map((host) => host.toLowerCase()),
    ];
    if (name !== undefined && (isAddress(name) || known.includes(name))) continue;
    if (name !== undefined && name === hostnameOf((await readSettings(db)).site_url)) continue;
    throw new ForbiddenError(
      `This server does not answer to the name "${truncate(name ?? '', 80)}". An admin can start it with --url or --allow-host.`,
    );
  }
}

/** SameSite is not enough, since every port of a host is the same site. */
export async function assertOwnOrigin(
  request: FastifyRequest,
  db: Database,
  options: ParapetOptions,
): Promise<void> {
  const { origin, 'sec-fetch-site': site } = request.headers;
  if (origin === undefined) {
    const usesCookie =
      bearerOf(request) === undefined && (cookieOf(request, 'access') ?? cookieOf(request, 'refresh'));
    const isSafe = ['GET', 'HEAD'].includes(request.method);
    const isOwn = site === 'same-origin' || (isSafe && (site === undefined || site === 'none'));
    if (!usesCookie || isOwn) return;
  } else if (URL.canParse(origin)) {
    const { host, protocol } = new URL(origin);
    if (host === request.host.toLowerCase() && (protocol === 'https:' || request.protocol === 'http')) return;
    const urls = [options.url, (await readSettings(db)).site_url];
    if (urls.some((url) => url !== undefined && new URL(url).origin === origin)) return;
  }
  throw new ForbiddenError('A page of another origin cannot call this server.');
}

function hostnameOf(url: string | undefined): string | undefined {
  return url !== undefined && URL.canParse(url)
    ? new URL(url).hostname.replace(/^\[|\]$|\.$/g, '')
    : undefined;
}
