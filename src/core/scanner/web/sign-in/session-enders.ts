import { RefusedError } from '../../../platform/net/errors.js';
import type { HttpRequest } from '../../../platform/net/http-message.js';
import type { Denial } from '../../../platform/net/scope.js';

/** With more, the site cannot be scanned in a session, and the scan must not look complete. */
const MAX_ENDERS = 10;
const ENDS_SESSION: Denial = {
  reason: 'Not tested: this request ends the session',
  allowWith: null,
  planned: true,
};

/** The requests that have been shown to end a session, and are not sent again. */
export class SessionEnders {
  private readonly keys = new Set<string>();

  constructor(private readonly targets: readonly URL[]) {}

  /** A target is never passed over. */
  mayAdd(request: HttpRequest): boolean {
    const isTarget = !request.original && this.targets.some(({ href }) => href === request.url.href);
    return !isTarget && this.keys.size < MAX_ENDERS && !this.keys.has(keyOf(request));
  }

  add(request: HttpRequest): void {
    this.keys.add(keyOf(request));
  }

  refuse(request: HttpRequest): void {
    if (this.keys.size > 0 && this.keys.has(keyOf(request)))
      throw new RefusedError(request.url.href, ENDS_SESSION);
  }
}

/** A site that ties a session to the browser's headers ends it on every page. */
function keyOf({ url, method = 'GET', headers = {}, original }: HttpRequest): string {
  const varied = original
    ? Object.keys(headers).filter((name) => headers[name] !== original.headers?.[name])
    : [];
  return varied.length > 0 ? `${url.origin} ${varied.sort()}` : `${method} ${url.href}`;
}
