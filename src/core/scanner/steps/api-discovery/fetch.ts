import { type HttpReply, headerValue, isRedirect, type ReplyHead } from '../../../platform/net/http/reply.js';
import { LIMITS } from '../../../shared/catalogue/limits.js';
import type { CoverageNote, Unit } from '../../engine/step.js';
import { resolveUrl } from '../../web/pages/resolve-url.js';
import { isReadable } from '../../web/probing/sender.js';

/** Many APIs answer a browser's `Accept` with a page about themselves. */
export const ACCEPT_JSON = 'application/json, */*;q=0.8';

export function isSuccess({ status }: ReplyHead): boolean {
  return status >= 200 && status < 300;
}

export function unservedGap({ status }: ReplyHead): CoverageNote {
  return { status: 'failed', reason: `The server answered ${status}` };
}

/** Follows the redirects that stay in scope and look harmless, and gives the last reply. */
export async function fetchDocument(start: URL, unit: Unit): Promise<HttpReply> {
  let url = start;
  for (let hop = 0; ; hop++) {
    const request = { url, headers: { accept: ACCEPT_JSON } };
    const reply = await unit.http.send(request, { wantsBody: isSuccess, redirected: hop > 0 });
    const next = isRedirect(reply) ? resolveUrl(headerValue(reply, 'location') ?? '', url) : undefined;
    if (!next || hop >= LIMITS.redirects) return reply;
    if (!isReadable(next, unit)) return reply;
    url = next;
  }
}
