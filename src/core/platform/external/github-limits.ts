import { MINUTE_MS } from '../../shared/catalogue/units.js';
import { headerValue, retryAfterMs } from '../net/http-message.js';
import type { ExternalResponse } from './exchange.js';

/** How long GitHub wants a client to wait, if it does. It throttles with 403 as well as 429, and a 403 may also be final. */
export function githubPauseAfter(response: ExternalResponse): number | undefined {
  return isThrottled(response) ? (retryAfterMs(response) ?? untilReset(response) ?? MINUTE_MS) : undefined;
}

function isThrottled(response: ExternalResponse): boolean {
  if (response.status !== 403) return response.status === 429;
  return (
    (retryAfterMs(response) ?? untilReset(response)) !== undefined ||
    /rate limit/i.test(response.body.toString())
  );
}

/** Applies once the rate limit is used up. It goes by GitHub's clock, which this machine's may not match. */
export function untilReset(response: ExternalResponse): number | undefined {
  const reset = Number(headerValue(response, 'x-ratelimit-reset'));
  if (headerValue(response, 'x-ratelimit-remaining') !== '0' || !Number.isFinite(reset)) return undefined;
  return Math.max(0, reset * 1000 - (Date.parse(headerValue(response, 'date') ?? '') || Date.now()));
}
