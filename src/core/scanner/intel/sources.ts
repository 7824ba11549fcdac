import { Readable } from 'node:stream';
import { ExternalClient, type ExternalService } from '../../platform/external/client.js';
import { ExternalError } from '../../platform/external/errors.js';
import { readExternalSetting } from '../../platform/settings/external-settings.js';
import { readSettings } from '../../platform/settings/settings.js';
import type { Database } from '../../platform/store/sql.js';
import { FEED_NAMES, type FetchedFeed } from '../../shared/catalogue/feeds.js';
import { BadFile } from '../../shared/readers/problems.js';
import { readFeed } from './read/index.js';
import type { ParsedFeed } from './read/parsed-feed.js';

const ADDRESSES: Record<FetchedFeed, { baseUrl: string; path: string; mirrorUrl?: string }> = {
  nvd: { baseUrl: 'https://services.nvd.nist.gov', path: 'rest/json/cves/2.0' },
  kev: {
    baseUrl: 'https://www.cisa.gov/sites/default/files/feeds',
    path: 'known_exploited_vulnerabilities.json',
    // CISA's own, for the many cloud addresses that cisa.gov refuses.
    mirrorUrl: 'https://raw.githubusercontent.com/cisagov/kev-data/develop',
  },
  epss: { baseUrl: 'https://epss.empiricalsecurity.com', path: 'epss_scores-current.csv.gz' },
  retire: {
    baseUrl: 'https://raw.githubusercontent.com/RetireJS/retire.js/master/repository',
    path: 'jsrepository-v5.json',
  },
  endoflife: { baseUrl: 'https://endoflife.date', path: 'api/v1/products/full' },
  templates: {
    baseUrl: 'https://github.com/projectdiscovery/nuclei-templates',
    path: 'archive/refs/heads/main.zip',
  },
};

const MAX_BYTES = 128 * 1024 * 1024;
const TIMEOUT_MS = 180_000;
const PIECE_BYTES = 256 * 1024;

export interface FetchOptions {
  isOffline: boolean;
  signal: AbortSignal;
}

export type FeedDownloader<Feed extends FetchedFeed> = (
  query?: Record<string, string>,
  wanted?: ReadonlySet<string>,
) => Promise<ParsedFeed & { feed: Feed }>;

/** Gives a way to fetch and read a feed. Whatever is wrong with a response is an `ExternalError`. */
export async function sourceOf<Feed extends FetchedFeed>(
  db: Database,
  feed: Feed,
  { isOffline, signal }: FetchOptions,
  manners: Partial<ExternalService> = {},
  read = readFeed,
): Promise<FeedDownloader<Feed>> {
  const name = FEED_NAMES[feed];
  const ownUrl = (await readExternalSetting(db, `${feed as FetchedFeed}_base_url`)).value;
  if (isOffline && ownUrl === undefined)
    throw new ExternalError(`${name} is a public source, which --offline rules out`);
  const { baseUrl, path, mirrorUrl } = ADDRESSES[feed];
  const policy = { isOffline, allowRestricted: (await readSettings(db)).allow_restricted };

  const from =
    (base: string): FeedDownloader<Feed> =>
    async (query, wanted = new Set()) => {
      const client = new ExternalClient({ name, baseUrl: base, timeoutMs: TIMEOUT_MS, ...manners }, policy);
      const asked = query ? `${path}?${new URLSearchParams(query)}` : path;
      const { body, url } = await client.send({ path: asked, maxBytes: MAX_BYTES, signal });
      try {
        const parsed = await read(Readable.from(piecesOf(body)), wanted);
        if (parsed.feed !== feed) throw new BadFile(`it is data of ${FEED_NAMES[parsed.feed]}`);
        return parsed as ParsedFeed & { feed: Feed };
      } catch (error) {
        if (!(error instanceof BadFile)) throw error;
        throw new ExternalError(`The response of ${name} at ${url.origin} cannot be used: ${error.message}`);
      }
    };
  if (ownUrl !== undefined || mirrorUrl === undefined) return from(ownUrl ?? baseUrl);

  return async (...request) => {
    const failures: string[] = [];
    for (const base of [baseUrl, mirrorUrl]) {
      try {
        return await from(base)(...request);
      } catch (error) {
        if (!(error instanceof ExternalError)) throw error;
        failures.push(error.message);
      }
    }
    throw new ExternalError(failures.join('. '));
  };
}

function* piecesOf(body: Buffer): Generator<Buffer> {
  for (let start = 0; start < body.length; start += PIECE_BYTES)
    yield body.subarray(start, start + PIECE_BYTES);
}
