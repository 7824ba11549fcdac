import * as z from 'zod';
import { isRedirect } from '../../../platform/net/http-message.js';
import type { Notebook } from '../../engine/notebook.js';
import type { Page } from '../pages/page.js';
import { type Cluster, Clusters, structureOf } from './clusters.js';
import { allNeeded } from './family.js';
import { type Candidate, CODE_OR_DATA_FILE, Routes } from './routes.js';

/** A script or a source map may name hundreds of files that were never deployed. */
const MAX_MISSING_FILES = 5;

/** Once so many of an origin's mentions have led nowhere, one missing file speaks for the rest of its source. */
const MANY_MISSING = 50;
/** Of one cluster. Such a page may link to further pages for its own name, and those to more, without end. */
const STAND_INS_FOLLOWED = 3;
const CLUSTERS_OF_A_LARGE_APPLICATION = 5;

const structureSchema = z.object({ outline: z.string(), features: z.array(z.string()), isRich: z.boolean() });
const visitedSchema = z.tuple([z.int(), z.string()]);

const mapsByScan = new WeakMap<Notebook, Map<string, SiteMap>>();

export function siteMapOf({ origin }: URL, { notes }: { notes: Notebook }): SiteMap {
  const maps = mapsByScan.get(notes) ?? new Map<string, SiteMap>();
  const map = maps.get(origin) ?? new SiteMap(origin, notes);
  mapsByScan.set(notes, maps.set(origin, map));
  return map;
}

/** The input of a unit that tests one page for all of its type. */
export function pageSampleOf(url: URL, context: { notes: Notebook }): { url: string; pageType: string } {
  return { url: url.href, pageType: siteMapOf(url, context).pageTypeOf(url) };
}

/** What the crawl has learned of one origin's pages. It is kept in the scan's notes, for a resumed scan. */
export class SiteMap {
  private readonly clusters = new Clusters();
  private readonly routes = new Routes();
  private readonly visited = new Map<string, Cluster>();
  /** By source and extension: how many of the files that it mentions were missing, unless one was there. */
  private readonly missing = new Map<string, number>();
  private allMissing = 0;
  /** By the same key: how many of them are being requested. */
  private readonly asked = new Map<string, number>();
  /** The pages that answered for something that is not there. */
  private readonly standIns = new Map<Cluster, number>();
  private readonly waiting: (() => void)[] = [];

  constructor(
    private readonly origin: string,
    private readonly notes: Notebook,
  ) {
    for (const [id, json] of notes.on(`clusters of ${origin}`))
      this.clusters.add(structureSchema.parse(JSON.parse(json)), Number(id));
    for (const [href, json] of notes.on(`site map of ${origin}`)) {
      const [id, slot] = visitedSchema.parse(JSON.parse(json));
      const cluster = this.clusters.get(id);
      if (!cluster) continue;
      this.routes.begin({ url: new URL(href), slot, isOnStartPage: false })(cluster);
      this.visited.set(href, cluster);
    }
  }

  /** It serves several kinds of large page, and so has a router and a framework that treat its pages alike. */
  get isLargeApplication(): boolean {
    return this.clusters.richCount >= CLUSTERS_OF_A_LARGE_APPLICATION;
  }

  routeOf(url: URL, apartFrom?: string): string {
    return this.origin + this.routes.routeOf(url, apartFrom);
  }

  clusterOf({ href }: URL): Cluster | undefined {
    return this.visited.get(href);
  }

  /** Equal for pages of which one can stand for the others in a test of the whole page. */
  pageTypeOf(url: URL): string {
    const cluster = this.clusterOf(url);
    return cluster?.isRich ? `${this.origin}[${cluster.id}]` : `${this.routeOf(url)} ${cluster?.id ?? ''}`;
  }

  isRedundant(candidate: Candidate): boolean {
    return !this.visited.has(candidate.url.href) && this.need(candidate) === 'redundant';
  }

  /**
   * Fetches a page and learns from it. Gives nothing if the pages like it have been sampled enough, which may wait
   * for the responses of those that are under way.
   */
  async sample(
    candidate: Candidate,
    fetch: () => Promise<Page>,
    isRequired: boolean,
  ): Promise<Page | undefined> {
    const { url, slot } = candidate;
    if (!isRequired && !this.visited.has(url.href)) {
      let need = this.need(candidate);
      for (; need === 'unclear'; need = this.need(candidate))
        await new Promise<void>((wake) => this.waiting.push(wake));
      if (need === 'redundant') return undefined;
    }

    const end = this.routes.begin(candidate);
    const mention = mentionOf(candidate);
    const countAsked = (change: number): void => {
      if (mention) this.asked.set(mention, (this.asked.get(mention) ?? 0) + change);
    };
    countAsked(1);
    let cluster: Cluster | undefined;
    try {
      const page = await fetch();
      cluster = this.clusterFor(page);
      this.visited.set(url.href, cluster);
      const value = JSON.stringify([cluster.id, slot]);
      this.notes.write({ topic: `site map of ${this.origin}`, key: url.href, value }, Infinity);
      const tellsNothing = page.status !== 404 && isNoFile(page);
      if (mention && !tellsNothing)
        this.missing.set(mention, page.status === 404 ? (this.missing.get(mention) ?? 0) + 1 : -Infinity);
      if (mention && page.status === 404) this.allMissing++;
      return page;
    } finally {
      end(cluster);
      countAsked(-1);
      for (const wake of this.waiting.splice(0)) wake();
    }
  }

  /** Asked once a page. Of those that answer for something that is not there, only a few of a cluster are admitted. */
  admitLinksOf(page: Page): boolean {
    const cluster = this.clusterOf(page.url);
    if (!cluster || page.kind !== 'html' || !([404, 410].includes(page.status) || isNoFile(page)))
      return true;
    const count = (this.standIns.get(cluster) ?? 0) + 1;
    this.standIns.set(cluster, count);
    return count <= STAND_INS_FOLLOWED;
  }

  private need(candidate: Candidate): ReturnType<Routes['need']> {
    const mention = mentionOf(candidate) ?? '';
    const missing = this.missing.get(mention) ?? 0;
    const isHopeless = this.isLargeApplication && this.allMissing >= MANY_MISSING;
    const limit = isHopeless ? 1 : extensionOf(candidate.url) ? MAX_MISSING_FILES : Infinity;
    if (missing >= limit) return 'redundant';
    const mayBeEnough = missing + (this.asked.get(mention) ?? 0) >= limit;
    return allNeeded([mayBeEnough ? 'unclear' : 'needed', this.routes.need(candidate)]);
  }

  private clusterFor(page: Page): Cluster {
    const structure = structureOf(page);
    const known = this.clusters.find(structure);
    if (known) return known;
    const cluster = this.clusters.add(structure);
    const note = {
      topic: `clusters of ${this.origin}`,
      key: `${cluster.id}`,
      value: JSON.stringify(structure),
    };
    this.notes.write(note, Infinity);
    return cluster;
  }
}

/** A file's name got a page or a redirect, as any title does of a wiki. */
function isNoFile({ url, kind, response }: Page): boolean {
  return CODE_OR_DATA_FILE.test(url.pathname) && (kind === 'html' || isRedirect(response));
}

function mentionOf({ url, mentionedIn }: Candidate): string | undefined {
  return mentionedIn && `${mentionedIn} ${extensionOf(url)}`;
}

function extensionOf({ pathname }: URL): string {
  return /\.[a-z]\w{0,4}$/i.exec(pathname)?.[0] ?? '';
}
