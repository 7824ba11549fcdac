import type { Database } from '../../platform/store/sql.js';
import {
  FEED_IDS,
  FEED_NAMES,
  type FeedId,
  PARTIAL_NVD,
  STALE_AFTER_DAYS,
  STARTER_SET,
} from '../../shared/catalogue/feeds.js';
import { DAY_MS } from '../../shared/catalogue/units.js';
import type { FeedStatus } from '../../shared/contracts/api/index.js';
import type { AdvisorySource } from '../../shared/contracts/observations.js';
import { isNvdWhole } from './nvd-progress.js';
import { STARTER_DATE, STARTER_SIZE } from './starter/index.js';
import { type FeedRow, feedRows } from './stored.js';

export async function feedStatuses(db: Database): Promise<FeedStatus[]> {
  const rows = await feedRows(db);
  const starter: FeedStatus = {
    id: 'starter',
    name: STARTER_SET,
    state: 'built_in',
    entries: STARTER_SIZE,
    updated_at: STARTER_DATE,
    age_days: daysSince(STARTER_DATE),
    error: null,
  };
  return [starter, ...FEED_IDS.map((id) => statusOf(id, rows.get(id)))];
}

export function statusOf(id: FeedId, row: FeedRow | undefined): FeedStatus {
  const { entries = 0, error = null } = row ?? {};
  const updated_at = (entries > 0 && row?.updated_at) || null;
  const age_days = updated_at === null ? null : daysSince(updated_at);
  let state: FeedStatus['state'] = 'current';
  if (age_days === null) state = 'missing';
  else if (id === 'nvd' && !isNvdWhole(row)) state = 'partial';
  // A banner's wording does not go out of date.
  else if (id !== 'recog' && age_days > STALE_AFTER_DAYS) state = 'stale';
  return { id, name: FEED_NAMES[id], state, entries, updated_at, age_days, error };
}

/** Those of these feeds that hold data, as a report names them. */
export async function sourcesAmong(
  db: Database,
  ids: readonly FeedStatus['id'][],
): Promise<AdvisorySource[]> {
  return (await feedStatuses(db)).flatMap(({ id, name, state, updated_at }) =>
    ids.includes(id) && updated_at ? [{ name: state === 'partial' ? PARTIAL_NVD : name, updated_at }] : [],
  );
}

function daysSince(timestamp: string): number {
  return Math.max(0, Math.floor((Date.now() - Date.parse(timestamp)) / DAY_MS));
}

/** Whether the feed needs an update. Recog is optional, and only ever imported. */
export function isBehind({ id, state }: FeedStatus): boolean {
  return id !== 'recog' && state !== 'built_in' && state !== 'current';
}
