// A view is a screen of a single-page application that has an address.

import { queryOf } from '../../../../platform/net/query.js';
import type { StepContext } from '../../../engine/step.js';
import { namedRouteOf, pairsInUrl } from '../../../places/route.js';
import { pathShapeOf } from '../../../web/pages/shape.js';

/** By view, an address of it that the server has answered with a shell. */
const SERVED = 'served views';
const MAX_NOTES = 10_000;
const BLANK = '00000000';

/** Equal for addresses that show the same screen, for whatever record. */
export function viewOf(address: string): string {
  const url = withoutIds(address);
  const subjects = [...queryOf(url)].flatMap(([name, value]) => (value === BLANK ? name : []));
  return `${pathShapeOf(url)}?${namedRouteOf(pairsInUrl(address), null)} ${subjects.sort()}`;
}

/** Takes more for ids than the crawl does, which can tell by the responses whether it was right. */
export function withoutIds(address: string): URL {
  const url = new URL(address);
  const blank = (text: string): string =>
    text.replace(/(?<=[/=])(?=[\w-]{0,60}\d)[\w-]{8,}(?=$|[/&])/g, BLANK);
  [url.pathname, url.search] = [blank(url.pathname), blank(url.search)];
  return url;
}

export function noteServedView({ href }: URL, { notes }: StepContext): void {
  notes.write({ topic: SERVED, key: viewOf(href), value: href }, MAX_NOTES);
}

export function servedAddressOf(address: string, { notes }: StepContext): string | undefined {
  return notes.on(SERVED).get(viewOf(address));
}
