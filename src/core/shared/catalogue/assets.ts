/** How much an asset matters. The risk model takes `medium` as the norm. */
export const CRITICALITIES = ['critical', 'high', 'medium', 'low'] as const;

/** The severity of its worst open finding. `low` also covers none, and `unknown` is an asset never scanned. */
export const ASSET_RISKS = ['critical', 'high', 'medium', 'low', 'unknown'] as const;

/** Only monitoring can tell, so the others are `unknown`. */
export const ASSET_STATUSES = ['online', 'offline', 'warning', 'unknown'] as const;

/** What first told of it. */
export const ASSET_SOURCES = ['Network Scan', 'Import', 'SIEM', 'CSV', 'Manual'] as const;

export const UNKNOWN_ASSET_TYPE = 'Host';

/** Offered in forms. Any other will do too. */
export const ASSET_TYPES = [
  ...['Web Server', 'Database', 'File Server', 'Mail Server', 'Application', 'Router', 'Firewall'],
  UNKNOWN_ASSET_TYPE,
] as const;

export const ASSET_LIMITS = {
  /** Beyond so many, only scans and imports add any. */
  perProject: 200_000,
  sitesPerHost: 1000,
  tags: 20,
  rowsPerFile: 20_000,
  historyShown: 200,
} as const;
