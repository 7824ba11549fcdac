import type { Actor } from '../../access/accounts/actor.js';
import { audit } from '../../access/accounts/audit.js';
import { ExternalError } from '../../platform/external/errors.js';
import { type Database, storable } from '../../platform/store/sql.js';
import { type FetchOptions, sourceOf } from '../../scanner/intel/sources.js';
import { statusOf } from '../../scanner/intel/status.js';
import { feedRows, saveFeedRow } from '../../scanner/intel/stored.js';
import { readAnyFeed } from '../../scanner/templates/feed/read-feed.js';
import { FEED_NAMES, type FetchedFeed } from '../../shared/catalogue/feeds.js';
import { formatNumber } from '../../shared/catalogue/units.js';
import type { ResponseOf } from '../../shared/contracts/api/index.js';
import { plural } from '../../shared/support/text.js';
import { sizeOf, storeFeed } from './import.js';
import { updateNvd } from './update-nvd.js';

/** These feeds grow, so one that has shrunk to less than this share has been cut short. */
const MIN_SHARE_KEPT = 0.5;

export async function updateFeed(
  db: Database,
  id: FetchedFeed,
  { actor, ...fetching }: FetchOptions & { actor: Pick<Actor, 'name' | 'source'> },
): Promise<ResponseOf<'updateFeed'>> {
  let remaining: string | null = null;
  let error: string | null = null;
  try {
    if (id === 'nvd') remaining = await updateNvd(db, fetching);
    else await replaceFeed(db, id, fetching);
  } catch (failure) {
    if (!(failure instanceof ExternalError)) throw failure;
    error = storable(failure.message);
  }
  await saveFeedRow(db, id, { error });
  const feed = statusOf(id, (await feedRows(db)).get(id));
  await audit(db, actor, 'feed.update', id, error ?? plural(feed.entries, 'entry', 'entries'));
  return { feed, remaining };
}

async function replaceFeed(
  db: Database,
  id: Exclude<FetchedFeed, 'nvd'>,
  fetching: FetchOptions,
): Promise<void> {
  const download = await sourceOf(db, id, fetching, {}, (bytes, wanted) =>
    readAnyFeed(bytes, wanted, fetching.signal),
  );
  const parsed = await download();
  const [size, stored] = [sizeOf(parsed), (await feedRows(db)).get(id)?.entries ?? 0];
  if (size < stored * MIN_SHARE_KEPT) {
    throw new ExternalError(
      `${FEED_NAMES[id]} gave ${plural(size, 'entry', 'entries')} where ${formatNumber(stored)} are stored. ` +
        'If that is right, take it with "parapet feeds import"',
    );
  }
  await storeFeed(db, parsed, fetching.signal);
}
