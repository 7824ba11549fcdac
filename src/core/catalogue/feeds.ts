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
