import { type Coverage, isGap } from '../../shared/contracts/coverage.js';
import { wasSeen } from '../../shared/contracts/finding.js';
import type { Report } from '../../shared/contracts/report.js';
import { Node, namesOf, type Row } from './node.js';

export type Survey = Pick<Report, 'urls' | 'coverage' | 'withheld' | 'refused' | 'findings'>;

/** As in `POST http://a.test/search (q)`. */
const PLACE = /^(?:([A-Z]+) )?(https?:\/\/\S+)(?: \((.*)\))?/s;
/** Such a place stands for many URLs. */
const PATTERN = /…|\{n\}|\/\*$/;
const RENDERING = 'rendering';

/** Whether it says how the crawl's own request for a page went. */
export function isOfFetch({ step, checks, method }: Row): boolean {
  return step === 'web_crawl' && method === undefined && !checks.includes(RENDERING);
}

/** Sorts what a scan stored by place. The root's children are the origins. */
export function gather({ urls, coverage, withheld, refused, findings }: Survey): Node {
  const root = new Node('');
  const nodeAt = (url: string): Node | undefined => {
    const names = namesOf(url);
    return names.length > 0 ? root.at(names) : undefined;
  };
  // Links that lead out of the scope, and storage buckets, are no part of the site.
  const isOfSite = (url: string): boolean => root.children.has(namesOf(url)[0] ?? '');

  for (const request of urls) nodeAt(request.url)?.requests.push(request);
  for (const request of withheld) nodeAt(request.url)?.withheld.push(request);
  for (const { id, title, severity, parameter, location, places, status } of findings.filter(wasSeen)) {
    // A weakness of a whole origin, such as a missing header, would be at every page.
    const all = namesOf(location).length === 1 ? [location] : [location, ...places];
    for (const url of status === 'false_positive' ? [] : all.filter(isOfSite))
      nodeAt(url)?.findings.set(id, { id, title, severity, parameter });
  }

  const rows = coverage.flatMap(rowsOf);
  // The others only add to places that are known: a guess that missed is no place.
  const namesPlace = ([url, row]: [string, Row]): boolean =>
    row.status === 'completed'
      ? row.method !== undefined && !PATTERN.test(url)
      : isOfFetch(row) || (row.method !== undefined && !PATTERN.test(url) && !isOfQueries(root, url, row));
  const others = rows.filter((each) => {
    if (!namesPlace(each)) return true;
    nodeAt(each[0])?.rows.push(each[1]);
    return false;
  });
  for (const { place, reason } of refused) if (isOfSite(place)) nodeAt(place)?.refusals.push(reason);
  for (const [url, row] of others) addTo(root, url, row);
  return root;
}

function rowsOf(coverage: Coverage): [string, Row][] {
  const [, method, url, input] = PLACE.exec(coverage.place) ?? [];
  return url === undefined ? [] : [[url, { ...coverage, method, input }]];
}

/** A bound on a parameter names the bare path, and is about the queries under it. */
function isOfQueries(root: Node, url: string, { input, status }: Row): boolean {
  if (input === undefined || status !== 'skipped') return false;
  const names = namesOf(url);
  const children = root.along(names)[names.length - 1]?.children.keys() ?? [];
  for (const name of children) if (name.startsWith('?') && new URLSearchParams(name).has(input)) return true;
  return false;
}

function addTo(root: Node, url: string, row: Row): void {
  const names = namesOf(url);
  const pattern = names.findIndex((name) => PATTERN.test(`/${name}`));
  const nodes = root.along(pattern < 0 ? names : names.slice(0, pattern));
  const nearest = nodes.at(-1);
  const isThere = nodes.length === names.length;
  // A row for a bare origin is about its software, and not its first page.
  const isOfOrigin = names.length === 1 && url.length < (names[0]?.length ?? 0);
  if (isThere && nearest?.isKnown && row.method === undefined && !isOfOrigin) nearest.rows.push(row);
  else if (row.reason && (isGap(row) || (row.status === 'skipped' && (isThere || pattern >= 0))))
    nearest?.limits.add(row.input ? `${row.reason} (${row.input})` : row.reason);
}
