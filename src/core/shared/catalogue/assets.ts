/** How much an asset matters. The risk model takes `medium` as the norm. */
export const CRITICALITIES = ['critical', 'high', 'medium', 'low'] as const;

/** The severity of its worst open finding. `low` also covers none, and `unknown` is an asset never scanned. */
export const ASSET_RISKS = ['critical', 'high', 'medium', 'low', 'unknown'] as const;

/** An asset that is not monitored is `unknown`. */
export const ASSET_STATUSES = ['online', 'offline', 'warning', 'unknown'] as const;

/** The source that first reported the asset. */
export const ASSET_SOURCES = ['Network Scan', 'Import', 'SIEM', 'CSV', 'Manual'] as const;

export const UNKNOWN_ASSET_TYPE = 'Host';

/** The types that forms suggest. Any other text is accepted. */
export const ASSET_TYPES = [
  ...['Web Server', 'Database', 'File Server', 'Mail Server', 'Application', 'Router', 'Firewall'],
  UNKNOWN_ASSET_TYPE,
] as const;

export const ASSET_LIMITS = {
  /** Past this many assets, only scans and imports can add more. */
  perProject: 200_000,
  sitesPerHost: 1000,
  tags: 20,
  rowsPerFile: 20_000,
  historyShown: 200,
} as const;
