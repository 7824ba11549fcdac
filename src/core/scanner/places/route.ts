// One path may serve many pages, as index.php does with ?page=search and ?page=admin. The parameters that choose the
// page are an injection flaw's route, and another route is another finding.

import { queryOf } from '../../platform/net/query.js';
import { bodyPairsOf, namesAction, type Pair } from '../../platform/net/writes/parameters.js';
import type { Finding } from '../../shared/contracts/finding.js';
import { familyOf, withRoute } from './fingerprint.js';
import { isUrl } from './location.js';

// Routes are part of fingerprints, so a change to these rules gives stored findings new ones.
const MAX_VALUE_LENGTH = 100;
const PLAIN_NAME = /^[^&=]{1,60}$/;
const ROUTE_NAME =
  /^_?(?:page|view|route|module|controller|section|screen|mode|tab|option|operationName|rest_route)$/i;
const PLAIN_VALUE = /^[\p{L}\p{M}\d_./:-]+$/u;
const RECORD =
  /(?<![\p{L}\d])(?:[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|\d+|(?=[a-z]*\d)[a-z\d]{16,})(?![\p{L}\d])|\d{3,}/giu;

/** Where a finding has been seen. */
export type FindingPlaces = Pick<Finding, 'location' | 'places' | 'parameter' | 'evidence' | 'route'>;

/** Whether a parameter is taken to choose the page without a test. */
export function namesRoute(name: string): boolean {
  return ROUTE_NAME.test(name) || namesAction(name);
}

/** As `a=b&c=d`, sorted and without record numbers. Values that name nothing, such as `2` or a sentence, drop out. */
export function routeOf(pairs: readonly Pair[]): string {
  const terms = pairs.flatMap(([name, value]) => {
    if (!PLAIN_NAME.test(name) || value.length > MAX_VALUE_LENGTH || !PLAIN_VALUE.test(value)) return [];
    const shape = value.replace(RECORD, '{}');
    return /\p{L}/u.test(shape) ? [`${name}=${shape}`] : [];
  });
  return [...new Set(terms)].sort().join('&');
}

/** The route that names alone show, beside the parameter that has the flaw. */
export function namedRouteOf(pairs: readonly Pair[], parameter: string | null): string {
  return routeOf(pairs.filter(([name]) => name !== parameter && (name === '#' || namesRoute(name))));
}

/** A URL's query, and as `#` the path in its fragment. */
export function pairsInUrl(place: string): Pair[] {
  if (!isUrl(place)) return [];
  const url = new URL(place);
  const [, path] = /^#!?(\/[^?]+)/.exec(url.hash) ?? [];
  return [...queryOf(url), ...(path === undefined ? [] : [['#', path] satisfies Pair])];
}

export function includesRoute(whole: string, part: string): boolean {
  const terms = whole.split('&');
  return part === '' || part.split('&').every((term) => terms.includes(term));
}

/**
 * Whether a finding whose fingerprint holds no route was seen on this one. Those stored before there were routes may
 * have several, which only their places and their proof tell.
 */
export function wasSeenOn(
  route: string,
  { location, places, parameter, evidence, route: own }: FindingPlaces,
): boolean {
  if (own === route) return true;
  const body = pairsInBody(evidence.exchanges[0]?.request ?? '');
  return [location, ...places].some((place) => {
    const pairs = [...pairsInUrl(place), ...body];
    if (route !== '') return includesRoute(routeOf(pairs), route);
    return namedRouteOf(pairs, parameter) === '' && !(own && includesRoute(routeOf(pairs), own));
  });
}

function pairsInBody(request: string): Pair[] {
  const end = request.indexOf('\n\n');
  const type = /^content-type: *(.*)/im.exec(request.slice(0, Math.max(0, end)))?.[1];
  return type === undefined
    ? []
    : bodyPairsOf({ headers: { 'content-type': type }, body: request.slice(end + 2) });
}

/** By family: a project's findings whose fingerprints hold no route. */
export type KnownRoutes = ReadonlyMap<string, FindingPlaces & { fingerprint: string }>;

/** A finding keeps its fingerprint, and so its id and triage, wherever it has been seen. It does not absorb other routes. */
export function fingerprintOnRoute(fingerprint: string, route: string, known: KnownRoutes): string {
  const stored = known.get(familyOf(fingerprint));
  if (stored && wasSeenOn(route, stored)) return stored.fingerprint;
  return stored || route !== '' ? withRoute(fingerprint, route) : fingerprint;
}
