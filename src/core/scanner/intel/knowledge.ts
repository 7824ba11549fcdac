import type { Database } from '../../platform/store/sql.js';
import { FEED_NAMES, STARTER_SET } from '../../shared/catalogue/feeds.js';
import type { AdvisorySource } from '../../shared/contracts/observations.js';
import type { Advisory, VersionRange } from './advisory.js';
import type { Cycle } from './end-of-life.js';
import { type BannerKind, Fingerprints } from './fingerprints.js';
import { nvdAdvisoriesOf } from './nvd-store.js';
import { LIBRARY_LIFECYCLES } from './products.js';
import type { Software } from './software.js';
import { starterAdvisoriesOf } from './starter/index.js';
import { sourcesAmong } from './status.js';
import { entriesOf, type FeedEntries, type KeyedFeed } from './stored.js';

/** All that the data says of one product, whatever its version. */
export interface ProductData {
  advisories: Advisory[];
  /** The CVEs that name the product without a version that can be compared. */
  unversioned: string[];
  cycles: Cycle[];
  /** For a library: the versions that retire.js lists as no longer maintained. */
  unmaintained: VersionRange[];
}

/** The vulnerability data, as one scan reads it: each product once, and only when it is met. */
export class Knowledge {
  private readonly remembered = new Map<string, Promise<unknown>>();

  constructor(private readonly db: Database) {}

  sources(): Promise<AdvisorySource[]> {
    return this.once('sources', () => sourcesAmong(this.db, ['starter', 'nvd', 'retire', 'endoflife']));
  }

  dataOf({ name, product, isLibrary }: Software): Promise<ProductData> {
    const cpes = product?.cpes ?? [];
    const lifecycle = isLibrary ? LIBRARY_LIFECYCLES.get(name) : product?.lifecycle;
    return this.once(isLibrary ? `library ${name}` : `product ${cpes}`, async () => {
      const retired = isLibrary ? await this.entry('retire', name) : undefined;
      const fromFeed = cpes.length > 0 ? await nvdAdvisoriesOf(this.db, cpes) : (retired?.advisories ?? []);
      const versioned = fromFeed.filter(({ ranges }) => ranges.length > 0);
      const advisories = merged(starterAdvisoriesOf(isLibrary ? name : cpes[0]), versioned);
      const comparable = new Set(advisories.map(({ id }) => id));
      return {
        advisories,
        unversioned: fromFeed.map(({ id }) => id).filter((id) => !comparable.has(id)),
        cycles: (await this.entry('endoflife', lifecycle)) ?? [],
        unmaintained: retired?.unmaintained ?? [],
      };
    });
  }

  /** Entries of the template feed. They are large, so they are not remembered. */
  templates(keys: readonly string[]): Promise<Map<string, unknown>> {
    return entriesOf(this.db, 'templates', keys);
  }

  /** By the imported fingerprints, if there are any. */
  async recognise(kinds: readonly BannerKind[], banner: string): Promise<Software | undefined> {
    for (const kind of kinds) {
      const load = async (): Promise<Fingerprints> =>
        new Fingerprints(kind, (await this.entry('recog', kind)) ?? []);
      const software = (await this.once(kind, load)).recognise(banner);
      if (software) return software;
    }
    return undefined;
  }

  private async entry<Feed extends KeyedFeed>(
    feed: Feed,
    key: string | undefined,
  ): Promise<FeedEntries[Feed] | undefined> {
    return key === undefined ? undefined : (await entriesOf(this.db, feed, [key])).get(key);
  }

  private once<Value>(key: string, load: () => Promise<Value>): Promise<Value> {
    const value = this.remembered.get(key) ?? load();
    this.remembered.set(key, value);
    return value as Promise<Value>;
  }
}

/**
 * A feed overrides the starter set, which only adds a title, a fixed version and the system that the flaw
 * needs. NVD may list a CVE under two names of a product.
 */
function merged(starter: readonly Advisory[], fromFeed: readonly Advisory[]): Advisory[] {
  const byId = new Map(starter.map((advisory) => [advisory.id, advisory]));
  for (const advisory of fromFeed) {
    const { title = advisory.title, fixedIn, source, ranges = [] } = byId.get(advisory.id) ?? {};
    const others = source === FEED_NAMES.nvd ? ranges : [];
    const systems = source === STARTER_SET ? ranges[0]?.systems : undefined;
    const own = advisory.ranges.map((range) => ({ systems, ...range }));
    byId.set(advisory.id, { ...advisory, title, fixedIn, ranges: [...others, ...own] });
  }
  return [...byId.values()];
}
