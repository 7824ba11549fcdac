// Which pages draw their content from which responses of an API, for the search of stored values.

import * as z from 'zod';
import { type HttpResponse, mediaTypeOf } from '../../../platform/net/http-message.js';
import type { StepContext, Unit } from '../../engine/step.js';
import { shapeOf } from '../../web/pages/shape.js';

const MAX_NOTED = 60;
const MAX_BODY_LENGTH = 8192;

export const pageDataSchema = z.object({
  page: z.string(),
  url: z.string(),
  /** Of a query that is sent as a POST of JSON. */
  body: z.string().optional(),
});
export type PageData = z.infer<typeof pageDataSchema>;

/** Keeps one of each shape of the reads among what a page has loaded. */
export function noteDataOf(page: string, loaded: readonly HttpResponse[], { notes, http }: Unit): void {
  for (const response of loaded.slice(1)) {
    const { url, body } = response.request;
    const isData = /json|xml|^text\/(?:plain|html)/.test(mediaTypeOf(response) ?? '');
    if (!isData || response.status !== 200 || (body?.length ?? 0) > MAX_BODY_LENGTH) continue;
    if (http.classify(response.request).write) continue;
    const value = JSON.stringify({ page, url: url.href, body } satisfies PageData);
    notes.write({ topic: `data of ${url.origin}`, key: `${shapeOf(url)} ${body?.length}`, value }, MAX_NOTED);
  }
}

export function notedDataOf(origin: string, { notes }: StepContext): PageData[] {
  return [...notes.on(`data of ${origin}`).values()].map((json) => pageDataSchema.parse(JSON.parse(json)));
}

export function fetchData({ url, body }: PageData, { http }: Unit): Promise<HttpResponse> {
  const query = body === undefined ? {} : { method: 'POST', body };
  const headers = {
    accept: 'application/json, */*',
    ...(body === undefined ? {} : { 'content-type': 'application/json' }),
  };
  return http.send({ url: new URL(url), headers, ...query });
}
