import { type RawBuilder, sql } from 'kysely';
import type { ConnectorRow, MonitorRow } from '../../platform/store/monitoring-tables.js';
import { type Database, fromNow, inChunks, now } from '../../platform/store/sql.js';
import { CONNECTOR } from '../../shared/catalogue/monitoring.js';
import type { AssetStatus } from '../../shared/contracts/asset.js';
import { SEVERITIES } from '../../shared/contracts/finding.js';
import type { AssetState } from '../../shared/contracts/monitoring.js';
import { UNRESOLVED } from '../../shared/contracts/warning.js';

/** The state of an asset without a monitor or connector. */
export const UNWATCHED: AssetState = {
  status: 'unknown',
  monitor: null,
  connector: null,
  open_warnings: 0,
  worst_warning: null,
};

/** For a query of `assets`: the monitor's last status, or else `online` if the connector has reported recently. */
export function liveStatus(): RawBuilder<AssetStatus> {
  return sql`coalesce(
    (select status from monitors where asset_id = assets.id and stale_at > ${now()}),
    (select min('online') from connectors
      where asset_id = assets.id and credential_hash is not null and reported_at > ${freshSince()}),
    'unknown')`;
}

/**
 * For a query of `assets`: when a scan, its monitor or its connector last found it there. For a monitor that gets no
 * answer now, or is off, the samples tell.
 */
export function lastSeen(): RawBuilder<string | null> {
  return sql`(select max(at) from (
    select assets.last_seen_at as at
    union all select reported_at from connectors where asset_id = assets.id
    union all select coalesce(
      (select checked_at from monitors where asset_id = assets.id and response_us is not null),
      (select max(at) from samples where asset_id = assets.id and totals not like ${'%"availability":[0,%'}))
  ) as seen)`;
}

export async function lastSeenOf(
  db: Database,
  assetIds: readonly string[],
): Promise<Map<string, string | null>> {
  const times = new Map<string, string | null>();
  await inChunks(assetIds, async (ids) => {
    const assets = db
      .selectFrom('assets')
      .select(['id', lastSeen().as('at')])
      .where('id', 'in', ids);
    for (const { id, at } of await assets.execute()) times.set(id, at);
  });
  return times;
}

/** A connector's report is stale unless it came after this. */
export function freshSince(): string {
  return fromNow(-CONNECTOR.freshSeconds * 1000);
}

/** The live state of each of these assets. */
export async function statesOf(db: Database, assetIds: readonly string[]): Promise<Map<string, AssetState>> {
  const states = new Map<string, AssetState>();
  const amend = (id: string, part: Partial<AssetState>): unknown =>
    states.set(id, { ...UNWATCHED, ...states.get(id), ...part });

  await inChunks(assetIds, async (ids) => {
    const assets = db
      .selectFrom('assets')
      .select(['id', liveStatus().as('status')])
      .where('id', 'in', ids);
    for (const { id, status } of await assets.execute()) amend(id, { status });

    const monitors = db.selectFrom('monitors').selectAll().where('asset_id', 'in', ids);
    for (const row of await monitors.execute()) amend(row.asset_id, { monitor: monitorOf(row) });

    const connectors = db
      .selectFrom('connectors')
      .selectAll()
      .where('asset_id', 'in', ids)
      .where('credential_hash', 'is not', null);
    for (const row of await connectors.execute()) amend(row.asset_id, { connector: connectorOf(row) });

    const warnings = db
      .selectFrom('warnings')
      .select((eb) => ['asset_id', eb.fn.countAll().as('count'), eb.fn.min('rank').as('rank')])
      .where('asset_id', 'in', ids)
      .where('status', 'in', UNRESOLVED)
      .groupBy('asset_id');
    for (const { asset_id, count, rank } of await warnings.execute())
      amend(asset_id ?? '', { open_warnings: Number(count), worst_warning: SEVERITIES[rank] ?? null });
  });
  return states;
}

function monitorOf(row: MonitorRow): AssetState['monitor'] {
  return {
    interval: row.interval_seconds,
    ports: row.ports,
    checked_at: row.checked_at,
    is_stale: row.stale_at !== null && row.stale_at <= now(),
    pause: row.pause,
    response_ms: row.response_us === null ? null : row.response_us / 1000,
    services: JSON.parse(row.services),
  };
}

function connectorOf({ id, reported_at, metrics }: ConnectorRow): AssetState['connector'] {
  return {
    id,
    reported_at,
    is_stale: (reported_at ?? '') <= freshSince(),
    metrics: JSON.parse(metrics ?? 'null'),
  };
}
