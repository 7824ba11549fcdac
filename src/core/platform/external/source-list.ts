export interface PublicSource {
  /** For messages, as the start of a sentence. */
  name: string;
  /** Unless the setting `<id>_base_url` names another. */
  baseUrl: string;
  /** The least time between two calls from this process. */
  pauseMs: number;
  /** For one call, where 30 seconds are too few. */
  timeoutMs?: number;
}

/** The public services that steps ask about a target. */
export const PUBLIC_SOURCES = {
  crtsh: { name: 'crt.sh', baseUrl: 'https://crt.sh', pauseMs: 12_000, timeoutMs: 90_000 },
  certspotter: { name: 'Cert Spotter', baseUrl: 'https://api.certspotter.com', pauseMs: 1000 },
  wayback: {
    name: 'The Wayback Machine',
    baseUrl: 'https://web.archive.org',
    pauseMs: 3000,
    timeoutMs: 60_000,
  },
  commoncrawl: {
    name: 'Common Crawl',
    baseUrl: 'https://index.commoncrawl.org',
    pauseMs: 2000,
    timeoutMs: 60_000,
  },
  rdap: { name: "IANA's list of RDAP servers", baseUrl: 'https://data.iana.org/rdap', pauseMs: 1000 },
  github: { name: 'GitHub', baseUrl: 'https://api.github.com', pauseMs: 6500 },
} as const satisfies Record<string, PublicSource>;

export type SourceId = keyof typeof PUBLIC_SOURCES;
export const SOURCE_IDS = Object.keys(PUBLIC_SOURCES) as SourceId[];
