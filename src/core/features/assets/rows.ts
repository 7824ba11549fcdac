import { isAddress } from '../../platform/net/address.js';
import type { AssetRow, AssetTables } from '../../platform/store/asset-tables.js';
import { type Database, inChunks, now, storable } from '../../platform/store/sql.js';
import { upsertAll } from '../../platform/store/upsert.js';
import { ASSET_RISKS, UNKNOWN_ASSET_TYPE } from '../../shared/catalogue/assets.js';
import type { AssetSource } from '../../shared/contracts/asset.js';
import type { OpenPort } from '../../shared/contracts/observations.js';
import { newId, nextId } from '../../shared/support/text.js';
import { keyOfName } from './identity.js';

export type StoredAsset = AssetRow & { is_monitored: 0 | 1 };
export type AssetEdit = Omit<AssetTables['asset_history'], 'id' | 'at'>;

export function newAsset(projectId: string, host: string, source: AssetSource): StoredAsset {
  return {
    id: newId(),
    project_id: projectId,
    name: host,
    name_key: '',
    host,
    ip: isAddress(host) ? host : null,
    label: null,
    target: null,
    sealed_target: null,
    source,
    is_kept: 0,
    is_monitored: 0,
    owner: null,
    criticality: 'medium',
    location: null,
    chosen_type: null,
    chosen_os: null,
    type: UNKNOWN_ASSET_TYPE,
    os: null,
    services: '[]',
    risk_rank: ASSET_RISKS.indexOf('unknown'),
    open_findings: 0,
    created_at: now(),
    last_seen_at: null,
    last_scanned_at: null,
  };
}

/** Call it under `lockProject`. Monitoring sets `is_monitored` without that lock, so that column is not written. */
export function saveAssets(trx: Database, assets: readonly StoredAsset[]): Promise<void> {
  const rows = assets.map(({ is_monitored: _, ...row }) => ({ ...row, name_key: keyOfName(row.name) }));
  const columns = (Object.keys(rows[0] ?? {}) as (keyof AssetRow)[]).filter(
    (column) => column !== 'id' && column !== 'project_id',
  );
  return upsertAll(trx, 'assets', rows, ['id'], columns);
}

export function addChanges(trx: Database, changes: readonly AssetEdit[]): Promise<void> {
  const at = now();
  const rows = changes.map((change) => ({ ...change, actor: storable(change.actor), id: nextId(), at }));
  return inChunks(rows, (chunk) => trx.insertInto('asset_history').values(chunk).execute());
}

export function isKept({ is_kept, is_monitored }: StoredAsset): boolean {
  return is_kept === 1 || is_monitored === 1;
}

export function servicesOf({ services }: Pick<AssetRow, 'services'>): OpenPort[] {
  return JSON.parse(services);
}

/** A name without a dot, common in SIEMs and spreadsheets, seldom resolves in DNS. */
export function targetOf({ target, host, ip }: Pick<AssetRow, 'target' | 'host' | 'ip'>): string {
  return target ?? (host.includes('.') || host === 'localhost' ? host : (ip ?? host));
}
