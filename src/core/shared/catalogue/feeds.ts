import { DAY_MS } from './units.js';

export const FEED_IDS = ['nvd', 'kev', 'epss', 'retire', 'endoflife', 'templates', 'recog'] as const;

export type FeedId = (typeof FEED_IDS)[number];

export const FEED_NAMES: Record<FeedId, string> = {
  nvd: 'NVD',
  kev: 'CISA KEV',
  epss: 'FIRST EPSS',
  retire: 'retire.js',
  endoflife: 'endoflife.date',
  templates: 'nuclei templates',
  recog: 'Recog',
};

/** In the order of an update: NVD, which is slow, comes last. Recog is only imported. */
export const FETCHED_FEEDS = [
  'kev',
  'epss',
  'retire',
  'endoflife',
  'templates',
  'nvd',
] as const satisfies readonly FeedId[];

export type FetchedFeed = (typeof FETCHED_FEEDS)[number];

export const STARTER_SET = "Parapet's starter set";

/** What reports call NVD until it has been fetched for every product. */
export const PARTIAL_NVD = 'Part of NVD';

export const NVD_NOTICE = 'This product uses the NVD API but is not endorsed or certified by the NVD.';

export const STALE_AFTER_DAYS = 30;

export const UPDATE_ADVICE = '"parapet feeds update" fetches the rest.';

interface DatedSource {
  name: string;
  updated_at: string;
}

const MATCHED_AGAINST = {
  'server software': [FEED_NAMES.nvd, PARTIAL_NVD],
  'JavaScript libraries': [FEED_NAMES.retire],
};
export type SoftwareKind = keyof typeof MATCHED_AGAINST;

/**
 * Why versions of this kind may have flaws that the data does not know, if so.
 * @param at When they were matched.
 */
export function gapInData(
  sources: readonly DatedSource[],
  kind: SoftwareKind,
  at: string,
): string | undefined {
  const source = sources.find(({ name }) => MATCHED_AGAINST[kind].includes(name));
  if (!source) return onlyStarter(kind);
  const matched = `Versions of ${kind} were matched`;
  const name = source.name === PARTIAL_NVD ? 'only a part of NVD' : source.name;
  const days = Math.floor((Date.parse(at) - Date.parse(source.updated_at)) / DAY_MS);
  if (days > STALE_AFTER_DAYS) return `${matched} against ${name} as it was ${days} days before`;
  return source.name === PARTIAL_NVD ? `${matched} against ${name}` : undefined;
}

/** The caveats that a report states for matches against these data sources. */
export function limitsOfData(sources: readonly DatedSource[], at: string): string[] {
  const has = (wanted: string): boolean => sources.some(({ name }) => name === wanted);
  const { nvd, kev, epss, endoflife } = FEED_NAMES;
  if (sources.every(({ name }) => name === kev || name === epss))
    return ['Parapet did not match versions against known vulnerabilities.'];
  if (!has(STARTER_SET)) return [];

  const kinds = Object.keys(MATCHED_AGAINST) as SoftwareKind[];
  const gaps = kinds.flatMap((kind) => gapInData(sources, kind, at) ?? []);
  const hasOnlyStarter = !sources.some(({ name }) =>
    kinds.some((kind) => MATCHED_AGAINST[kind].includes(name)),
  );
  return [
    gaps.length > 0 &&
      `${hasOnlyStarter ? onlyStarter(kinds.join(' and ')) : gaps.join('. ')}. ${UPDATE_ADVICE}`,
    !has(endoflife) && 'No end-of-life dates were loaded.',
    (has(nvd) || has(PARTIAL_NVD)) && NVD_NOTICE,
  ].filter((limit) => limit !== false);
}

function onlyStarter(software: string): string {
  return `Versions of ${software} were matched only against the starter set, which holds a few well-known flaws`;
}
