import type { HttpResponse } from '../../../platform/net/http-message.js';
import type { Evidence } from '../../../shared/contracts/finding.js';
import { classify } from './classify.js';

const ANYWHERE = new URL('http://parapet.invalid/');

export type Exchange = Evidence['exchanges'][number];

/** Evidence of data format 11 has its status only in its text. */
export function statusOf({ status, response }: Exchange): number | undefined {
  return status ?? (Number(/^HTTP\/\S+ (\d{3})/.exec(response)?.[1]) || undefined);
}

/** The head and the excerpt of a response that evidence shows, as a response to compare with. */
export function responseIn(exchange: Exchange, url: URL): HttpResponse | undefined {
  const status = statusOf(exchange);
  if (status === undefined) return undefined;
  const [head = '', ...excerpt] = exchange.response.split('\n\n');
  const lines = head.split('\n').slice(1);
  const headers = Object.fromEntries(lines.map((line) => line.split(/: (.*)/s, 2)));
  const body = Buffer.from(excerpt.join('\n\n'));
  return { url, status, headers, body, request: { url }, elapsedMs: 0, cut: null, userHeaders: [] };
}

/** The status, if a flaw showed on nothing but errors and refusals. Meeting those again is then no obstacle. */
export function errorStatusIn({ exchanges }: Evidence): number | null {
  const statuses = exchanges.map((exchange) => {
    const response = responseIn(exchange, ANYWHERE);
    return response && (response.status >= 400 || classify(response).is === 'sign-in-wall')
      ? response.status
      : null;
  });
  return statuses.includes(null) ? null : (statuses[0] ?? null);
}
