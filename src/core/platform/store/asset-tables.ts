import type { Generated } from 'kysely';
import type { AssetChange, AssetSource, Criticality } from '../../shared/contracts/asset.js';
import type { Json, Sealed, Timestamp } from './columns.js';

export interface AssetRow {
  id: string;
  project_id: string;
  name: string;
  /** The name in lower case, with its numbers padded so that it sorts as people expect. */
  name_key: string;
  /** A host name if one is known, or else an address. */
  host: string;
  ip: string | null;
  /** Its `--asset` name. */
  label: string | null;
  /** What a scan of it aims at, where that is not its host. */
  target: string | null;
  /** The same with its secrets, where `target` has them redacted. */
  sealed_target: Sealed | null;
  source: AssetSource;
  /** The asset has a source other than scans, so it stays when they are deleted. A monitored asset stays too. */
  is_kept: 0 | 1;
  owner: string | null;
  criticality: Criticality;
  location: string | null;
  chosen_type: string | null;
  chosen_os: string | null;
  /** From here on, `refreshAssets` derives all but `created_at`. */
  type: string;
  os: string | null;
  /** Its open ports. */
  services: Json;
  /** The place of its risk in `ASSET_RISKS`. */
  risk_rank: number;
  open_findings: number;
  created_at: Timestamp;
  last_seen_at: Timestamp | null;
  last_scanned_at: Timestamp | null;
}

export interface IdentityRow {
  project_id: string;
  /** A host name, an address, or `@` and an `--asset` name. */
  identity: string;
  asset_id: string;
  /** The identity is an address, which the asset holds only while no other name is known there. */
  is_inferred: 0 | 1;
}

/** On a host that several assets share, a location prefix that belongs to one asset. */
export interface SiteRow {
  project_id: string;
  host: string;
  prefix: string;
  asset_id: string;
}

export interface AssetTables {
  assets: AssetRow & { is_monitored: Generated<0 | 1> };
  asset_identities: IdentityRow;
  asset_sites: SiteRow;
  asset_tags: { asset_id: string; project_id: string; tag: string };
  /** The scans and imports that met an asset, as which host, and whether it had an open port or a finding. */
  asset_scans: { asset_id: string; scan_id: string; host: string; has_answered: 0 | 1 };
  asset_history: Pick<AssetChange, 'at' | 'actor' | 'field' | 'value'> & { asset_id: string; id: string };
  /** A host that a scan saw, or a person's finding (an empty `scan_id`). With null, an asset to count again. */
  asset_queue: { project_id: string; identity: string; scan_id: string | null };
  /** Read-only: the database maintains it. */
  asset_tallies: { project_id: string; type: string; risk_rank: number; count: number };
}
