import type { HttpResponse } from '../../../platform/net/http-message.js';
import type { Detection } from '../../engine/check.js';
import type { Control } from '../../engine/control.js';
import type { Notebook } from '../../engine/notebook.js';
import { isUrl } from '../../places/location.js';
import { knownPagesBeside, layoutBeside } from './known-pages.js';
import { profileOf } from './profile.js';
import { sketchOf } from './sketch.js';

const sketches = new WeakMap<HttpResponse, Control['page']>();

/** What is stored with a place of a finding, for its retest. Nothing for a place that is no URL. */
export function controlOf(
  detection: Detection,
  responses: readonly HttpResponse[],
  notes: Notebook,
): Control | undefined {
  const place = detection.place ?? detection.location;
  if (!isUrl(place)) return undefined;
  const url = new URL(place);
  const ordinary = detection.ordinary ?? ordinaryAt(url.pathname, responses) ?? responses[0];
  return {
    page: ordinary && pageOf(ordinary, notes),
    input: detection.input,
    call: detection.call,
    known: knownPagesBeside(ordinary?.request.url ?? url, notes),
  };
}

/** The first response at a path, and for a form that is posted to its own page, the first to the post. */
export function ordinaryAt(
  path: string,
  responses: readonly HttpResponse[],
  method?: string,
): HttpResponse | undefined {
  const atPath = responses.filter(({ request }) => request.url.pathname === path);
  if (method !== undefined) return atPath.find(({ request }) => (request.method ?? 'GET') === method);
  return atPath.find(({ request }) => request.body !== undefined) ?? atPath[0];
}

function pageOf(response: HttpResponse, notes: Notebook): Control['page'] {
  const { url, request } = response;
  const page = sketches.get(response) ?? {
    ...sketchOf(profileOf(response), layoutBeside(url, notes)),
    method: request.method ?? 'GET',
  };
  sketches.set(response, page);
  return page;
}
