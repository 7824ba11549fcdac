import { isRich, profileOf } from '../classifier/profile.js';
import { hashOf } from '../classifier/sketch.js';
import { inlineReadersOf } from '../extract/inline-scripts.js';
import type { Page } from '../pages/page.js';
import { pathShapeOf } from '../pages/shape.js';

const MIN_OVERLAP = 0.85;
const MAX_CLUSTERS = 1000;

/** What a page is clustered by. It holds hashes only, so it can be stored of any page. */
export interface Structure {
  /** Must be equal: the status, the format, where it redirects, the forms, the script files and the inline code that reads input. */
  outline: string;
  features: string[];
  isRich: boolean;
}

/** Pages of one structure. */
export interface Cluster {
  id: number;
  /** It has enough structure to show that its pages come from the same code. */
  isRich: boolean;
  isServed: boolean;
}

export function structureOf(page: Page): Structure {
  const profile = profileOf(page.response);
  const { format, destination, structure } = profile;
  const forms = page.forms.map(({ method, fields }) =>
    [method, ...new Set(fields.map(({ name }) => name.replace(/\d+|\[.*/g, '')))].join(),
  );
  const scripts = page.links
    .filter(({ use, url }) => use === 'active' && /\.m?js$/.test(url.pathname))
    .map(({ url }) => pathShapeOf(url));
  const readers = (page.kind === 'html' && inlineReadersOf(page.text)) || [];
  const surface = hashOf(
    [format, destination, ...new Set([...forms, ...scripts].sort()), readers].flat().join('\n'),
  );
  return {
    outline: `${page.status} ${surface}`,
    features: Array.from(structure, hashOf),
    isRich: page.isSuccess && isRich(profile),
  };
}

/** The clusters of one origin. A page joins the one whose first page it is most like. */
export class Clusters {
  private readonly byOutline = new Map<string, { cluster: Cluster; features: Set<string> }[]>();
  private readonly all: Cluster[] = [];
  private rich = 0;

  get richCount(): number {
    return this.rich;
  }

  get(id: number): Cluster | undefined {
    return this.all[id];
  }

  find({ outline, features }: Structure): Cluster | undefined {
    let best: { cluster: Cluster; overlap: number } | undefined;
    for (const { cluster, features: known } of this.byOutline.get(outline) ?? []) {
      const shared = features.reduce((count, feature) => count + Number(known.has(feature)), 0);
      const overlap =
        shared / (known.size + features.length - shared) || Number(known.size + features.length === 0);
      if (overlap >= (best?.overlap ?? MIN_OVERLAP)) best = { cluster, overlap };
    }
    return best?.cluster;
  }

  add({ outline, features, isRich }: Structure, id = this.all.length): Cluster {
    const cluster = { id, isRich, isServed: outline.startsWith('2') };
    this.all[id] = cluster;
    this.rich += Number(isRich);
    // Past the limit each page is a cluster of its own, which only makes the crawl visit more.
    if (id < MAX_CLUSTERS)
      this.byOutline.set(outline, [
        ...(this.byOutline.get(outline) ?? []),
        { cluster, features: new Set(features) },
      ]);
    return cluster;
  }
}
