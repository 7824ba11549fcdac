import { followRedirects } from '../../../platform/net/http/redirects.js';
import type { HttpResponse, ResponseHead } from '../../../platform/net/http-message.js';
import { LIMITS } from '../../../shared/catalogue/limits.js';
import type { CoverageNote, Unit } from '../../engine/step.js';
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
  const send = (url: URL): Promise<HttpResponse> =>
    unit.http.send(
      { url, headers: { accept: ACCEPT_JSON } },
      { wantsBody: isSuccess, redirected: url !== start },
    );
  const mayFollow = (next: URL): boolean => isReadable(next, unit);
  return followRedirects(await send(start), { maxHops: LIMITS.redirects, mayFollow, send });
}
