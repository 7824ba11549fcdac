import {
  type HttpResponse,
  headerValue,
  isRedirect,
  type ResponseHead,
} from '../../../platform/net/http-message.js';
import { LIMITS } from '../../../shared/catalogue/limits.js';
import type { CoverageNote, Unit } from '../../engine/step.js';
import { resolveUrl } from '../pages/resolve-url.js';
import { isReadable } from '../probing/sender.js';

/** Many APIs answer a browser's `Accept` with a page about themselves. */
export const ACCEPT_JSON = 'application/json, */*;q=0.8';

export function isSuccess({ status }: ResponseHead): boolean {
  return status >= 200 && status < 300;
}

export function unservedGap({ status }: ResponseHead): CoverageNote {
  return { status: 'failed', reason: `The server answered ${status}` };
}

/** Follows the redirects that stay in scope and look harmless, and gives the last response. */
export async function fetchDocument(start: URL, unit: Unit): Promise<HttpResponse> {
  let url = start;
  for (let hop = 0; ; hop++) {
    const request = { url, headers: { accept: ACCEPT_JSON } };
    const response = await unit.http.send(request, { wantsBody: isSuccess, redirected: hop > 0 });
    const next = isRedirect(response) ? resolveUrl(headerValue(response, 'location') ?? '', url) : undefined;
    if (!next || hop >= LIMITS.redirects) return response;
    if (!isReadable(next, unit)) return response;
    url = next;
  }
}
