import { queryOf } from '../../../platform/net/query.js';
import type { Quota, StepContext } from '../../engine/step.js';
import { namedRouteOf, routeOf } from '../../places/route.js';
import { isId, isProgram, pathShapeOf } from '../pages/shape.js';
import { isCsrfHeader } from '../requests/csrf-tokens.js';
import { type InsertionPoint, parameterPointsOf, withValue } from '../requests/insertion-points.js';
import { commandsOf } from '../requests/request-template.js';
import { siteMapOf } from '../site-map/site-map.js';

// A parameter may reach other code when the words beside it differ, as in ?page=a&id= and ?page=b&id=.
const VARIANTS = { ofQuery: 12, ofForm: 3, inLargeSite: 3, ofRichPage: 2 };
/** The fewer its fields, the likelier it is that other code takes the same ones. */
const PAGES_OF_A_FORM = { ofManyFields: 2, ofFewFields: 20 };

const MANY_FIELDS = 3;

export function identityOf(input: InsertionPoint): string {
  const { method, headers } = input.operation;
  // A request as a browser sent it, with its token, may get further than the same one as read from a script.
  const csrfHeaders = Object.keys(headers).filter(isCsrfHeader);
  return JSON.stringify([
    method,
    input.isInOtherMethod ? 'other method' : input.in,
    input.in === 'path' && input.group ? '' : input.name,
    input.group ?? blanked(input).href,
    ...csrfHeaders,
    namedRouteOf(
      parameterPointsOf(input.operation).map(({ name, value }) => [name, value]),
      input.name,
    ),
    ...commandsOf(input.operation),
  ]);
}

/** What makes an insertion point the same as another, as far as the site map has shown. */
export function groupOf(input: InsertionPoint, work: StepContext): InsertionPoint['group'] {
  const { method, url: href, formOn } = input.operation;
  const url = new URL(href);
  const siteMap = siteMapOf(url, work);
  const others = blanked(input);
  const route = siteMap.routeOf(others);
  const cluster = method === 'GET' ? siteMap.clusterOf(url) : undefined;
  const isRich = cluster?.isRich ?? (formOn === href && siteMap.clusterOf(url)?.isRich === true);
  // On a small site, each error page may be code of its own.
  const isServed = `${cluster?.isServed === false && !siteMap.isLargeApplication ? cluster.id : cluster?.isServed}`;
  if (input.in === 'path') {
    // Pages of one structure come from one route, which has this segment at the same distance from its end.
    const fromEnd = url.pathname.split('/').length - Number(input.at[0]);
    return {
      route: cluster?.isRich ? `${url.origin}[${cluster.id}] ${fromEnd}` : `${route} ${input.name}`,
      variant: isServed,
      isRich,
    };
  }
  // The value that chooses the page is read by one router, whatever the page's other parameters.
  if (route !== siteMap.routeOf(url))
    return { route: siteMap.routeOf(url, input.name), variant: isServed, isRich };
  // Each row of a list may have a form of its own, of which a few are tested.
  if (method !== 'GET') return { route, variant: others.href, isRich };
  // Where the structure is too little to go by, the words beside the input may choose other code.
  const variant = cluster?.isRich ? `${cluster.id}` : `${isServed} ${routeOf([...queryOf(others)])}`;
  return { route, variant, isRich, isOfLargeSite: siteMap.isLargeApplication };
}

/** Its URL without its own value. A path input is the same whatever the query. */
function blanked(input: InsertionPoint): URL {
  const url = new URL(withValue(input, '-').url);
  if (input.in === 'path') url.search = '';
  const query = queryOf(url);
  query.sort();
  url.search = query.toString();
  return url;
}

export function quotasOf(input: InsertionPoint): Quota[] {
  const { operation: template, group, name } = input;
  if (!group) return [];
  const { method, formOn } = template;
  const url = new URL(template.url);
  const commands = commandsOf(template);
  const limit = group.isRich
    ? VARIANTS.ofRichPage
    : group.isOfLargeSite
      ? VARIANTS.inLargeSite
      : formOn === null
        ? VARIANTS.ofQuery
        : VARIANTS.ofForm;
  const ofVariants: Quota = {
    place: [`${method} ${pathShapeOf(url)} (${name})`, ...commands].join(' '),
    counts: [method, group.route, name, ...commands].join(' '),
    limit,
    reason: `Deduplicated: this parameter is tested with ${limit} different queries of this path`,
  };
  if (group.isRich && input.in === 'path' && !isId(input.value)) {
    // A word that ends many routes, such as "new", is part of each.
    const reason = 'Deduplicated: a word that ends many paths is tested in 2 of them';
    return [ofVariants, { place: `${url.origin}/…/${input.value}`, limit: 2, reason }];
  }
  if (!group.isRich || input.in === 'path') return [ofVariants];
  // Probes replace the value, so requests that differ in nothing else would get the same ones.
  const ofValues: Quota = {
    place: ofVariants.place,
    counts: [method, blanked(input).href, name, ...commands].join(' '),
    limit: 1,
    reason: 'Deduplicated: this parameter is tested with one of its values',
  };
  const ofRoute = method === 'GET' ? [ofValues, ofVariants] : [ofVariants];
  if (isProgram(url.pathname)) return ofRoute;

  const names = parameterPointsOf(template)
    .flatMap((point) => (point.in === 'path' ? [] : point.name))
    .sort();
  // Links to different routes may each name a record of their own by the same parameter.
  if (formOn === null && names.length < MANY_FIELDS) return ofRoute;
  const pages = names.length >= MANY_FIELDS ? PAGES_OF_A_FORM.ofManyFields : PAGES_OF_A_FORM.ofFewFields;
  const place = [`${method} ${url.origin}/… (${name} of ${names.join(', ')})`, ...commands].join(' ');
  return [
    ...ofRoute,
    {
      place,
      limit: pages,
      reason: `Deduplicated: a form that stands on many pages is tested on ${pages} of them`,
    },
  ];
}
