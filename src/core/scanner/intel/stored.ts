import type { Selectable, Updateable } from 'kysely';
import type { Tables } from '../../platform/store/schema.js';
import { type Database, fromNow, inChunks, inTransaction, now } from '../../platform/store/sql.js';
import type { FeedId } from '../../shared/catalogue/feeds.js';
import { HOUR_MS } from '../../shared/catalogue/units.js';
import { ownTurn } from '../../shared/support/abort.js';
import { newId } from '../../shared/support/text.js';
import type { Advisory, VersionRange } from './advisory.js';
import type { Cycle } from './end-of-life.js';
import type { Fingerprint } from './fingerprints.js';

/** What each feed keeps under a key. NVD has a table of its own. */
export interface FeedEntries {
  /** By CVE. */
  kev: { added: string; ransomware: boolean };
  epss: [chance: number, percentile: number];
  /** By package name. */
  retire: { advisories: Advisory[]; unmaintained: VersionRange[] };
  /** By the product's name at endoflife.date. */
  endoflife: Cycle[];
  /** See `templates/feed-names.ts`. */
  templates: unknown;
  /** By the kind of banner. */
  recog: Fingerprint[];
}

export type KeyedFeed = keyof FeedEntries;

export type FeedRow = Selectable<Tables['feeds']>;

interface FeedSnapshotOf<Feed extends KeyedFeed> {
  feed: Feed;
  entries: ReadonlyMap<string, FeedEntries[Feed]>;
  /** How many entries to count, where not every key is one. */
  size?: number;
  /** The data's own date, where it has one. */
  date: string | undefined;
  /** The snapshot replaces only the products or kinds of banner that it holds. */
  isPart?: boolean;
}

export type FeedSnapshot = { [Feed in KeyedFeed]: FeedSnapshotOf<Feed> }[KeyedFeed];

/** Staged entries of this age were left by a process that died. */
const ABANDONED_AFTER_MS = HOUR_MS;
const ROWS_A_DELETE = 5000;

export async function feedRows(db: Database): Promise<Map<FeedId, FeedRow>> {
  return new Map((await db.selectFrom('feeds').selectAll().execute()).map((row) => [row.id, row]));
}

export async function saveFeedRow(
  db: Database,
  id: FeedId,
  change: Updateable<Tables['feeds']>,
): Promise<void> {
  await db
    .insertInto('feeds')
    .values({ ...change, id })
    .onConflict((conflict) => conflict.column('id').doUpdateSet(change))
    .execute();
}

/** Reads no more than the keys that are asked for. */
export async function entriesOf<Feed extends KeyedFeed>(
  db: Database,
  feed: Feed,
  keys: readonly string[],
): Promise<Map<string, FeedEntries[Feed]>> {
  const entries = new Map<string, FeedEntries[Feed]>();
  await inChunks(keys, async (chunk) => {
    const rows = await db
      .selectFrom('feed_entries')
      .select(['key', 'data'])
      .where('generation', '=', generationOf(db, feed))
      .where('key', 'in', chunk)
      .execute();
    for (const { key, data } of rows) entries.set(key, JSON.parse(data));
  });
  return entries;
}

/** Stages the entries in batches, and then replaces the old ones atomically. */
export async function storeFeedSnapshot(
  db: Database,
  snapshot: FeedSnapshot,
  signal: AbortSignal,
): Promise<void> {
  const { feed, date, isPart, size } = snapshot;
  const rows = [...snapshot.entries].map(([key, entry]) => ({ key, data: JSON.stringify(entry) }));
  if (isPart) {
    const stored = db.selectFrom('feed_entries').select(['key', 'data']);
    const others = await stored.where('generation', '=', generationOf(db, feed)).execute();
    rows.push(...others.filter(({ key }) => !snapshot.entries.has(key)));
  }

  const entries =
    feed === 'recog' ? rows.flatMap(({ data }) => JSON.parse(data)).length : (size ?? rows.length);
  const generation = `${now()} ${newId()}`;
  let unused: string | null | undefined = generation;
  try {
    await inChunks(rows, async (chunk) => {
      await ownTurn(signal);
      await db
        .insertInto('feed_entries')
        .values(chunk.map((row) => ({ ...row, generation })))
        .execute();
    });
    unused = await inTransaction(db, async (trx) => {
      const replaced = (await feedRows(trx)).get(feed)?.generation;
      await saveFeedRow(trx, feed, {
        generation,
        entries,
        updated_at: date ?? now(),
        error: null,
      });
      return replaced;
    });
  } finally {
    for (const old of [unused, ...(await abandoned(db))]) if (old) await erase(db, old);
  }
}

function generationOf(db: Database, feed: KeyedFeed) {
  return db.selectFrom('feeds').select('generation').where('id', '=', feed);
}

async function abandoned(db: Database): Promise<string[]> {
  const rows = await db
    .selectFrom('feed_entries')
    .select('generation')
    .distinct()
    .where('generation', '<', fromNow(-ABANDONED_AFTER_MS))
    .where(
      'generation',
      'not in',
      db.selectFrom('feeds').select('generation').where('generation', 'is not', null),
    )
    .execute();
  return rows.map(({ generation }) => generation);
}

async function erase(db: Database, generation: string): Promise<void> {
  const some = db
    .selectFrom('feed_entries')
    .select('key')
    .where('generation', '=', generation)
    .limit(ROWS_A_DELETE);
  const deletion = db
    .deleteFrom('feed_entries')
    .where('generation', '=', generation)
    .where('key', 'in', some);
  while ((await deletion.executeTakeFirstOrThrow()).numDeletedRows > 0n);
}
