import { type Database, inChunks } from '../../platform/store/sql.js';
import { openCountsOf } from '../../results/findings/assets.js';
import { bySeverity } from '../../results/findings/tallies.js';
import { ASSET_LIMITS, ASSET_RISKS } from '../../shared/catalogue/assets.js';
import type { Asset, AssetChange, AssetDetail } from '../../shared/contracts/asset.js';
import { OWN_SOURCE } from '../../shared/contracts/finding.js';
import type { OpenPort } from '../../shared/contracts/observations.js';
import { listSome } from '../../shared/support/text.js';
import { lastSeenOf, statesOf, UNWATCHED } from './live-state.js';
import { type StoredAsset, servicesOf, targetOf } from './rows.js';
import { hasAnswered, nameOfPort, servicesAfter } from './services.js';
import { type Visit, visitsOf } from './visits.js';

const PORTS_NAMED = 12;

export async function describeAssets(db: Database, rows: readonly StoredAsset[]): Promise<Asset[]> {
  const ids = rows.map(({ id }) => id);
  const tags = await tagsOf(db, ids);
  const states = await statesOf(db, ids);
  const seen = await lastSeenOf(db, ids);
  return rows.map((row) => {
    const { status, connector, open_warnings } = states.get(row.id) ?? UNWATCHED;
    const metrics = connector?.is_stale ? null : connector?.metrics;
    const { id, project_id, name, host, ip, label, type, os, source, owner, criticality, location } = row;
    return {
      ...{ id, project_id, name, host, ip, target: targetOf(row), label, type, os },
      status,
      risk_level: ASSET_RISKS[row.risk_rank] ?? 'unknown',
      vulnerabilities: row.open_findings,
      services: servicesOf(row),
      ...{ source, tags: tags.get(id) ?? [], owner, criticality, location },
      is_monitored: row.is_monitored === 1,
      open_warnings,
      cpu_usage: metrics?.cpu_usage ?? null,
      memory_usage: metrics?.memory_usage ?? null,
      created_at: row.created_at,
      last_seen_at: seen.get(id) ?? null,
      last_scanned_at: row.last_scanned_at,
    };
  });
}

export async function getAssetDetail(db: Database, id: string): Promise<AssetDetail> {
  const row = await db
    .selectFrom('assets')
    .innerJoin('projects', 'projects.id', 'project_id')
    .selectAll('assets')
    .select('projects.name as project')
    .where('assets.id', '=', id)
    .executeTakeFirstOrThrow();
  const [asset] = await describeAssets(db, [row]);
  if (!asset) throw new Error(`The asset ${id} was not described`);
  const identities = await db
    .selectFrom('asset_identities')
    .select('identity')
    .where('asset_id', '=', id)
    .execute();
  const open = await openCountsOf(db, [id]);
  return {
    ...asset,
    project: row.project,
    known_as: identities.map(({ identity }) => identity.replace(/^@/, '')).sort(),
    chosen: { type: row.chosen_type, os: row.chosen_os },
    open_by_severity: bySeverity((_, rank) => open.find((some) => some.rank === rank)?.count ?? 0),
    history: await historyOf(db, row),
  };
}

/** Each asset's tags, in order. */
export async function tagsOf(db: Database, assetIds: readonly string[]): Promise<Map<string, string[]>> {
  const tags = new Map<string, string[]>();
  await inChunks(assetIds, async (ids) => {
    const rows = await db
      .selectFrom('asset_tags')
      .select(['asset_id', 'tag'])
      .where('asset_id', 'in', ids)
      .execute();
    for (const { asset_id, tag } of rows) tags.set(asset_id, [...(tags.get(asset_id) ?? []), tag].sort());
  });
  return tags;
}

async function historyOf(db: Database, { id, created_at, source }: StoredAsset): Promise<AssetChange[]> {
  const edits = await db
    .selectFrom('asset_history')
    .select(['at', 'actor', 'field', 'value'])
    .where('asset_id', '=', id)
    .orderBy('at', 'desc')
    .orderBy('id', 'desc')
    .limit(ASSET_LIMITS.historyShown)
    .execute();
  const added = { at: created_at, actor: OWN_SOURCE, field: 'added', value: source } as const;
  const noted = edits.some(({ field }) => field === 'added') ? edits : [...edits, added];
  const scans = changesBy((await visitsOf(db, [id])).get(id) ?? []).reverse();
  return [...scans, ...noted.map((entry) => ({ ...entry, scan_id: null }))].sort((a, b) =>
    b.at.localeCompare(a.at),
  );
}

function changesBy(visits: readonly Visit[]): AssetChange[] {
  let services: OpenPort[] = [];
  return visits.map((visit) => {
    const before = services.map(nameOfPort);
    services = servicesAfter(services, visit);
    const after = services.map(nameOfPort);
    const parts = [
      ...listed('Open', after, before),
      ...listed('No longer open', before, after),
      ...(hasAnswered(visit) ? [] : ['No answer']),
    ];
    return {
      at: visit.at,
      actor: OWN_SOURCE,
      field: visit.kind,
      value: parts.join('. ') || null,
      scan_id: visit.scanId,
    };
  });
}

function listed(heading: string, ports: readonly string[], except: readonly string[]): string[] {
  const others = new Set(except);
  const left = ports.filter((port) => !others.has(port));
  return left.length > 0 ? [`${heading}: ${listSome(left, PORTS_NAMED)}`] : [];
}
