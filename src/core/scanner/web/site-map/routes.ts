import { queryOf } from '../../../platform/net/query.js';
import { namesRoute } from '../../places/route.js';
import { isId, isProgram, shapeOfPart } from '../pages/shape.js';
import type { Cluster } from './clusters.js';
import { allNeeded, anyNeeded, Family, type Need } from './family.js';

/** How many members of a family must give the same structure before the rest are taken to give it too. */
const SAMPLES = {
  /** One route, for different records. */
  records: 2,
  /** Ids, and the names of files that are no pages. */
  ids: 3,
  /** Words, which may be the names of records and may be routes. */
  words: 4,
  /** Words in a parameter that is named like a route. */
  doubtfulWords: 12,
  /** Words in a parameter, on pages with too little structure to compare. */
  incomparable: 250,
  /** A filter or a sort order that another route has shown to be one. */
  knownFilter: 1,
  /** The links of the start page, where even numbers may be the pages of a menu. */
  onStartPage: 10,
};
/** A link or a form that adds the same parameter to this many routes is part of the site's layout. */
const ROUTES_OF_LAYOUT = 8;
export const CODE_OR_DATA_FILE = /\.(?:[cm]?js|css|map|json|ya?ml|xml)$/i;
const WORD = /^[\p{L}/][\p{L}\p{M}\d_./:-]{0,99}$/u;

/** A URL to visit, and where it was found. */
export interface Candidate {
  url: URL;
  /** The markup around its link, which the records of one list share. */
  slot: string;
  isOnStartPage: boolean;
  /** The document that names it without linking to it. */
  mentionedIn?: string | undefined;
  /** A page takes it as a picture, a font or a sound. */
  isMedia?: boolean | undefined;
}

interface Membership {
  family: Family;
  member: string;
}

interface Path {
  /** With a cluster's id in place of the part that names a record. */
  route: string;
  /** The same, with a wildcard for its last segment. */
  pattern: string;
  name: string;
}

/** Learns from responses which parts of an origin's URLs choose the page, and which only name a record or filter a list. */
export class Routes {
  private readonly families = new Map<string, Family>();
  /** By path, without a trailing slash: the first large page that it served. */
  private readonly served = new Map<string, Cluster>();
  private readonly visitedPaths = new Set<string>();

  /**
   * Equal for URLs that reach the same code, as far as the responses have shown.
   * @param apartFrom A parameter whose value is not to count.
   */
  routeOf(url: URL, apartFrom?: string): string {
    return this.contextOf(this.queryBaseOf(this.pathOf(url)), url, apartFrom);
  }

  /** Whether visiting the URL could show anything new. */
  need(candidate: Candidate): Need {
    const { url } = candidate;
    const path = this.pathOf(url);
    const ofPath = this.visitedPaths.has(url.pathname) ? 'redundant' : this.needOfPath(candidate, path);
    if (ofPath === 'needed') return ofPath;
    const base = this.queryBaseOf(path);
    const context = this.contextOf(base, url);
    const routing = new Map(this.routingOf(base, url));
    const ofQuery = pairsOf(url).map(([name, value]): Need => {
      const layout = this.peek(`layout ${candidate.slot} ${name}=${value}`);
      if (
        candidate.slot !== '' &&
        layout &&
        layout.size >= ROUTES_OF_LAYOUT &&
        !layout.has(context) &&
        !namesRoute(name)
      )
        return 'redundant';
      const family = this.peek(routing.has(name) ? `${base} ${name}` : `${context} ${name}`);
      if (routing.has(name) && !this.peek(`context ${context}`)) return 'needed';
      if (!family) return 'needed';
      return family.has(value) ? 'redundant' : family.need(this.samplesOf(family, name, value, candidate));
    });
    // A path that was visited with a query may show another page without one.
    const isBare = url.search === '' && this.visitedPaths.has(url.pathname);
    return isBare ? 'needed' : anyNeeded([ofPath, ...ofQuery]);
  }

  /** Notes that a URL is being visited. Call the result with its cluster, or with nothing if no response came. */
  begin({ url, slot }: Candidate): (cluster: Cluster | undefined) => void {
    const path = this.pathOf(url);
    const base = this.queryBaseOf(path);
    const context = this.contextOf(base, url);
    const entries: [key: string, member: string][] = [
      [`pattern ${path.pattern}`, path.name],
      [`pattern ${path.pattern} ${slot}`, path.name],
      ...pairsOf(url).flatMap(([name, value]): [string, string][] => [
        [`${base} ${name}`, value],
        [`${context} ${name}`, value],
        [`layout ${slot} ${name}=${value}`, context],
      ]),
    ];
    // A family for every plain path would take most of a large crawl's memory.
    if (path.route !== url.pathname) entries.push([`route ${path.route}`, url.pathname]);
    if (context !== base) entries.push([`context ${context}`, '']);
    const joined = entries
      .map(([key, member]): Membership => ({ family: this.family(key), member }))
      .filter(({ family, member }) => family.expect(member));
    this.visitedPaths.add(url.pathname);

    return (cluster) => {
      for (const { family, member } of joined) family.settle(member, cluster);
      const key = url.pathname.replace(/\/$/, '');
      if (cluster?.isRich && !this.served.has(key)) this.served.set(key, cluster);
      for (const [name] of pairsOf(url)) {
        const family = this.peek(`${context} ${name}`);
        if (family?.isRich && family.need(SAMPLES.words) === 'redundant')
          this.family(`filter ${name}`).expect(context);
      }
    };
  }

  private needOfPath({ url, slot, isOnStartPage }: Candidate, { route, pattern, name }: Path): Need {
    if (CODE_OR_DATA_FILE.test(name)) return 'needed';
    const ofRoute = this.peek(`route ${route}`)?.need(isId(name) ? SAMPLES.ids : SAMPLES.records) ?? 'needed';
    if (isId(name))
      return isOnStartPage ? (this.peek(`route ${route}`)?.need(SAMPLES.onStartPage) ?? 'needed') : ofRoute;
    const siblings = this.peek(`pattern ${pattern} ${slot}`);
    if (!siblings || isProgram(name) || this.peek(`pattern ${pattern}`)?.has(name)) return ofRoute;

    const isFile = /\.(?!html?$)[a-z]\w{1,4}$/i.test(url.pathname);
    const ofSiblings = siblings.need(
      isFile ? SAMPLES.ids : isOnStartPage ? SAMPLES.onStartPage : SAMPLES.words,
    );
    // Small pages look alike whatever code makes them.
    const isComparable = isFile ? siblings.commonest?.isServed : siblings.isRich;
    return allNeeded([ofRoute, ofSiblings === 'redundant' && !isComparable ? 'needed' : ofSiblings]);
  }

  private samplesOf(
    family: Family,
    name: string,
    value: string,
    { isOnStartPage, isMedia }: Candidate,
  ): number {
    if (isMedia && !namesRoute(name)) return SAMPLES.ids;
    const isWord = WORD.test(value) && !isId(value);
    if (isWord && family.isPoor) return SAMPLES.incomparable;
    if (isWord && namesRoute(name)) return SAMPLES.doubtfulWords;
    if (isOnStartPage) return SAMPLES.onStartPage;
    if ((this.peek(`filter ${name}`)?.size ?? 0) >= 2 && !isId(value)) return SAMPLES.knownFilter;
    return isId(value) ? SAMPLES.ids : SAMPLES.words;
  }

  /** Goes down the path. Below a record, the route starts again from the record's cluster. */
  private pathOf({ pathname }: URL): Path {
    const names = pathname.replace(/\/$/, '').split('/').slice(1);
    let [parent, prefix] = ['', ''];
    let path: Path = { route: '', pattern: '/', name: '' };
    for (const name of names) {
      const extension = /\.[a-z]\w{1,4}$/i.exec(name)?.[0] ?? '';
      path = {
        route: `${parent}/${isId(name) ? `{id}${extension}` : name}`,
        pattern: `${parent}/*${extension}`,
        name,
      };
      prefix += `/${name}`;
      const cluster = this.served.get(prefix) ?? this.predicted(path);
      parent = cluster?.isRich && !isProgram(name) ? `[${cluster.id}]` : path.route;
    }
    return pathname.endsWith('/') ? { ...path, route: `${path.route}/`, pattern: `${path.pattern}/` } : path;
  }

  /** The cluster of a path that was not visited, if enough of its siblings were. */
  private predicted({ route, pattern, name }: Path): Cluster | undefined {
    const keys = isId(name) ? [`route ${route}`] : [`route ${route}`, `pattern ${pattern}`];
    const families = keys.flatMap((key) => [key, `${key}/`]).map((key) => this.peek(key));
    return families.find(
      (family) =>
        family?.need(family === families[0] || family === families[1] ? 1 : SAMPLES.words) === 'redundant',
    )?.commonest;
  }

  /** What a path's queries are learned under: its route, or its pattern once that is known to be of records. */
  private queryBaseOf({ route, pattern, name }: Path): string {
    const siblings = this.peek(`pattern ${pattern}`);
    return siblings?.isRich && !isProgram(name) && siblings.need(SAMPLES.words) === 'redundant'
      ? pattern
      : route;
  }

  /** The path with the parameters that choose the page. */
  private contextOf(base: string, url: URL, apartFrom?: string): string {
    const routing = this.routingOf(base, url).filter(([name]) => name !== apartFrom);
    return routing.length === 0
      ? base
      : `${base}?${routing
          .map(
            ([name, value]) =>
              `${name}=${value
                .split('/')
                .map((part) => (isId(part) ? '{id}' : part))
                .join('/')}`,
          )
          .sort()
          .join('&')}`;
  }

  /** Beside a parameter that is named like a route, pages that vary with another are taken for varied records. */
  private routingOf(base: string, url: URL): [string, string][] {
    const routing = pairsOf(url).filter(([name, value]) => this.isRouting(base, name, value));
    const named = routing.filter(([name]) => namesRoute(name));
    return named.length > 0 ? named : routing;
  }

  private isRouting(base: string, name: string, value: string): boolean {
    if (!WORD.test(value) || isId(value)) return false;
    const family = this.peek(`${base} ${name}`);
    if (!namesRoute(name)) return family?.isRouting ?? false;
    return family?.need(family.isRich ? SAMPLES.doubtfulWords : SAMPLES.incomparable) !== 'redundant';
  }

  private peek(key: string): Family | undefined {
    const family = this.families.get(key);
    return family?.size ? family : undefined;
  }

  private family(key: string): Family {
    const family = this.families.get(key) ?? new Family();
    this.families.set(key, family);
    return family;
  }
}

function pairsOf(url: URL): [string, string][] {
  return url.search === '' ? [] : [...queryOf(url)].map(([name, value]) => [shapeOfPart(name), value]);
}
