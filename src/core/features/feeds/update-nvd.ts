import { isProxyFault } from '../../platform/external/client.js';
import { ExternalError } from '../../platform/external/errors.js';
import { readExternalSetting } from '../../platform/settings/external-settings.js';
import { type Database, now } from '../../platform/store/sql.js';
import { type NvdProgress, progressIn, UNANALYSED_SINCE } from '../../scanner/intel/nvd-progress.js';
import { countNvdRecords, detectableCpes, storeNvdRecords } from '../../scanner/intel/nvd-store.js';
import type { NvdPage } from '../../scanner/intel/read/parsed-feed.js';
import { ProductNames } from '../../scanner/intel/read/product-names.js';
import { type FetchOptions, sourceOf } from '../../scanner/intel/sources.js';
import { feedRows, saveFeedRow } from '../../scanner/intel/stored.js';
import { DAY_MS, HOUR_MS } from '../../shared/catalogue/units.js';
import { sleep } from '../../shared/support/abort.js';
import { digestOf } from '../../shared/support/digest.js';
import { plural } from '../../shared/support/text.js';

/** NVD allows 5 calls in 30 seconds, or 50 with a key. */
const PAUSE_SECONDS = { withoutKey: 6, withKey: 0.6 };
/** Three retries that start from this outlast those 30 seconds. */
const FIRST_RETRY_SECONDS = 12;
const PAGE_SIZE = { max: 2000, min: 30 };
/** NVD refuses more than 120 days. */
const MAX_WINDOW_MS = 100 * DAY_MS;
/** For a clock that is ahead of NVD's, and for changes that show late. */
const OVERLAP_MS = HOUR_MS;
const TURN_MS = 120_000;
const OF_PRODUCT = 'cpe:2.3:a:';

type Query = Record<string, string>;

/**
 * Fetches each product's CVEs once, then all recent ones for those that have no CPE, and afterwards only changes.
 * Progress is stored with every page, so the next update resumes there. Returns what is left when its time is up, or null.
 */
export async function updateNvd(
  db: Database,
  fetching: FetchOptions,
  turnMs = TURN_MS,
): Promise<string | null> {
  const key = (await readExternalSetting(db, 'nvd_api_key')).value;
  const pause = (await readExternalSetting(db, 'nvd_pause')).value;
  const pauseMs = 1000 * (pause ?? PAUSE_SECONDS[key ? 'withKey' : 'withoutKey']);

  const [startedAt, endsAt] = [now(), performance.now() + turnMs];
  const wanted = await detectableCpes(db);
  const fresh = { fetched: [], missing: wanted.size, since: startedAt, backfill: null, reading: null };
  const progress: NvdProgress = progressIn((await feedRows(db)).get('nvd')) ?? fresh;
  const names = digestOf(new ProductNames(wanted).keys.join());
  if (progress.backfill?.names !== names) {
    progress.backfill = { from: startedAt, names };
    if (progress.reading?.query.pubStartDate) progress.reading = null;
  }
  const missing = (): string[] => [...wanted].filter((cpe) => !progress.fetched.includes(cpe));
  const pageSize = (): number => progress.pageSize ?? PAGE_SIZE.max;
  const needsSmallerPage = (status = 0): boolean => isProxyFault(status) && pageSize() > PAGE_SIZE.min;

  const download = await sourceOf(db, 'nvd', fetching, {
    credentials: key ? { apikey: key } : {},
    firstPauseMs: 1000 * (pause === undefined ? FIRST_RETRY_SECONDS : 2 * pause),
    // NVD throttles with 403.
    isTransient: ({ status }) => (needsSmallerPage(status) ? false : status === 403 || undefined),
  });
  const fetchPage = async (query: Query, start: number): Promise<NvdPage> => {
    try {
      return await download({ ...query, resultsPerPage: `${pageSize()}`, startIndex: `${start}` }, wanted);
    } catch (error) {
      if (!(error instanceof ExternalError && needsSmallerPage(error.status))) throw error;
      progress.pageSize = Math.max(PAGE_SIZE.min, Math.floor(pageSize() / 4));
      await sleep(pauseMs, fetching.signal);
      return fetchPage(query, start);
    }
  };

  for (let query = nextQuery(progress, missing(), startedAt); query; ) {
    const start = progress.reading?.start ?? 0;
    const page = await fetchPage(query, start);
    const { size, total = Number.NaN } = page;
    if (!Number.isInteger(total) || (size === 0 && start < total))
      throw new ExternalError('NVD gave a page without the records that it counts');

    await storeNvdRecords(db, page.records);
    advance(progress, query, size, total);
    progress.missing = missing().length;
    query = nextQuery(progress, missing(), startedAt);
    if (!query) progress.pageSize = undefined;
    const entries = await countNvdRecords(db);
    // A working source cannot have no entries for all of these products.
    const isEmpty = entries === 0 && progress.missing === 0;
    await saveFeedRow(db, 'nvd', {
      entries,
      progress: isEmpty ? null : JSON.stringify(progress),
      updated_at: entries === 0 ? null : progress.since,
    });
    if (isEmpty) throw new ExternalError('NVD gave no CVE for any product');

    if (query) await sleep(pauseMs, fetching.signal);
    if (query && performance.now() > endsAt) return describeRest(progress);
  }
  return null;
}

function describeRest({ missing, backfill, since, reading }: NvdProgress): string {
  if (missing > 0) return plural(missing, 'product');
  const left = reading ? ` (${plural(reading.total - reading.start, 'record')} in this period)` : '';
  return backfill && backfill.from > UNANALYSED_SINCE
    ? `the CVEs published from ${UNANALYSED_SINCE.slice(0, 10)} to ${backfill.from.slice(0, 10)}${left}`
    : `the changes since ${since.slice(0, 10)}${left}`;
}

function nextQuery(
  { reading, since, backfill }: NvdProgress,
  [cpe]: readonly string[],
  until: string,
): Query | undefined {
  if (reading) return reading.query;
  if (cpe !== undefined) return { virtualMatchString: OF_PRODUCT + cpe };
  if (backfill && backfill.from > UNANALYSED_SINCE) {
    // The newest first, since those most often lack a CPE.
    const start = Math.max(Date.parse(backfill.from) - MAX_WINDOW_MS, Date.parse(UNANALYSED_SINCE));
    return { pubStartDate: new Date(start).toISOString(), pubEndDate: backfill.from };
  }
  if (since >= until) return undefined;
  // Queries all products, since only that returns CVEs that were rejected or no longer name a tracked product.
  const start = Date.parse(since) - OVERLAP_MS;
  const end = Math.min(start + MAX_WINDOW_MS, Date.now());
  return { lastModStartDate: new Date(start).toISOString(), lastModEndDate: new Date(end).toISOString() };
}

function advance(progress: NvdProgress, query: Query, size: number, total: number): void {
  const { start = 0, total: before = total } = progress.reading ?? {};
  // A record that changes again leaves the query, and the later ones move up past where the last page ended.
  const next = total < before ? Math.max(0, start - (before - total)) : start + size;
  progress.reading = next < total ? { query, start: next, total } : null;
  if (progress.reading) return;
  if (query.virtualMatchString) progress.fetched.push(query.virtualMatchString.slice(OF_PRODUCT.length));
  else if (query.pubStartDate && progress.backfill) progress.backfill.from = query.pubStartDate;
  else progress.since = query.lastModEndDate ?? progress.since;
}
