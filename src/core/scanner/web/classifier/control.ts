import * as z from 'zod';
import type { HttpResponse } from '../../../platform/net/http-message.js';
import type { Evidence } from '../../../shared/contracts/finding.js';
import { classify } from './classify.js';
import { sketchSchema } from './sketch.js';

const ANYWHERE = new URL('http://parapet.invalid/');

/** A page of the site other than the flaw's, by which the site is known again. */
export const knownPageSchema = z.object({ path: z.string(), sketch: sketchSchema });
export type KnownPage = z.infer<typeof knownPageSchema>;

/** How an input behaved with ordinary values. */
export const inputControlSchema = z.object({
  /** How often the response repeated a value of this input, beyond what it repeats of any parameter. */
  echoes: z.int(),
  /** A sample of what the input's own value brought and a made-up one did not. Null if the two got the same. */
  record: z.string().nullable(),
  /** A missing record could not be told from a missing page. */
  hidesMissingRecords: z.boolean(),
});
export type InputControl = z.infer<typeof inputControlSchema>;

/** How the application answered ordinary requests when a flaw was found. A retest must meet the same application. */
export const controlSchema = z.object({
  page: sketchSchema.extend({ method: z.string() }).optional(),
  input: inputControlSchema.optional(),
  known: z.array(knownPageSchema),
});
export type Control = z.infer<typeof controlSchema>;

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
export function shutStatusIn({ exchanges }: Evidence): number | null {
  const statuses = exchanges.map((exchange) => {
    const response = responseIn(exchange, ANYWHERE);
    return response && (response.status >= 400 || classify(response).is === 'sign-in-wall')
      ? response.status
      : null;
  });
  return statuses.includes(null) ? null : (statuses[0] ?? null);
}
