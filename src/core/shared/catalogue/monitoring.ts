export const MONITOR = {
  /** Seconds between two checks. */
  interval: { least: 10, usual: 60, most: 3600 },
  /** Checks in a row without an answer, before an asset is offline. */
  failuresForOffline: 3,
  portsPerAsset: 20,
  assetsPerCall: 1000,
} as const;

export const CONNECTOR = {
  /** Seconds between two reports. The server refuses those that come sooner than half the minimum. */
  interval: { least: 10, usual: 30, most: 60 },
  /** After that long without a report, its figures are stale. */
  freshSeconds: 150,
  tokenMinutes: 60,
  usersListed: 50,
} as const;
