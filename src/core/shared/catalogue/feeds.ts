export const FEED_IDS = ['nvd', 'kev', 'epss', 'retire', 'endoflife', 'recog'] as const;

export type FeedId = (typeof FEED_IDS)[number];

export const FEED_NAMES: Record<FeedId, string> = {
  nvd: 'NVD',
  kev: 'CISA KEV',
  epss: 'FIRST EPSS',
  retire: 'retire.js',
  endoflife: 'endoflife.date',
  recog: 'Recog',
};

/** In the order of an update: NVD, which is slow, comes last. Recog is only imported. */
export const FETCHED_FEEDS = [
  'kev',
  'epss',
  'retire',
  'endoflife',
  'nvd',
] as const satisfies readonly FeedId[];

export type FetchedFeed = (typeof FETCHED_FEEDS)[number];

export const STARTER_SET = "Parapet's starter set";

/** What reports call NVD until it has been fetched for every product. */
export const PARTIAL_NVD = 'Part of NVD';

export const NVD_NOTICE = 'This product uses the NVD API but is not endorsed or certified by the NVD.';

export const STALE_AFTER_DAYS = 30;

/** The caveats that a report states for matches against these data sources. */
export function limitsOfData(names: readonly string[]): string[] {
  const has = (name: string): boolean => names.includes(name);
  const { nvd, kev, epss, retire, endoflife } = FEED_NAMES;
  if (names.every((name) => name === kev || name === epss))
    return ['Parapet did not match versions against known vulnerabilities.'];
  if (!has(STARTER_SET)) return [];

  const hasNvd = has(nvd) || has(PARTIAL_NVD);
  const thin = [!hasNvd && 'server software', !has(retire) && 'JavaScript libraries'].filter(Boolean);
  return [
    thin.length > 0 &&
      `Versions of ${thin.join(' and ')} were matched only against the starter set, which holds a few well-known ` +
        'flaws. "parapet feeds update" fetches the rest.',
    !has(endoflife) && 'No end-of-life dates were loaded.',
    hasNvd && NVD_NOTICE,
  ].filter((limit) => limit !== false);
}
