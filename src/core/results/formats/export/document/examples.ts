import type { Report } from '../../../../shared/contracts/report.js';
import { listSome, truncate } from '../../../../shared/support/text.js';

const MAX_EXAMPLES = 3;
const ROOM = 70;

/** The shortest few places that fit in a cell, and how many more there are. Those on a sole target are only paths. */
export function examplesOf(places: readonly string[], { scan: { targets } }: Report): string {
  const origin = targets.length === 1 ? /^https?:\/\/[^/]+/.exec(targets[0] ?? '')?.[0] : undefined;
  const shortestFirst = places
    .map((place) => (origin ? place.replace(`${origin}/`, '/') : place))
    .sort((a, b) => a.length - b.length);
  const shown = shortestFirst
    .slice(0, MAX_EXAMPLES)
    .filter((_, index, first) => index === 0 || first.slice(0, index + 1).join(', ').length <= ROOM)
    .map((place) => (place === '/…' ? 'across the site' : truncate(place, 2 * ROOM)));
  return listSome([...shown, ...shortestFirst.slice(shown.length)], shown.length);
}
