import { type Database, inChunks } from '../../platform/store/sql.js';
import { upsertAll } from '../../platform/store/upsert.js';
import { siteOf } from '../../scanner/places/location.js';
import type { Observation } from '../../shared/contracts/observations.js';

interface HostSource {
  projectId: string;
  /** Null for a person. */
  scanId: string | null;
}

export function recordHosts(
  trx: Database,
  { projectId, scanId }: HostSource,
  hosts: readonly (string | null)[],
): Promise<void> {
  return inChunks(
    [...new Set(hosts)].filter((host) => host !== null),
    (chunk) =>
      trx
        .insertInto('seen_hosts')
        .values(chunk.map((host) => ({ project_id: projectId, host, scan_id: scanId ?? '' })))
        .onConflict((conflict) => conflict.doNothing())
        .execute(),
  );
}

/** For an import, which has no connections that would give a name's address. */
export function recordAddresses(
  trx: Database,
  { projectId, scanId }: HostSource,
  resolved: readonly { host: string; address: string }[],
): Promise<void> {
  const rows = new Map(
    resolved.map((row) => [row.host, { ...row, project_id: projectId, scan_id: scanId ?? '' }]),
  );
  return upsertAll(trx, 'seen_hosts', [...rows.values()], ['project_id', 'host', 'scan_id'], ['address']);
}

/** The host whose asset an observation describes, if any. */
export function describedHostOf(observation: Observation): string | null {
  const { kind, data } = observation;
  if (kind === 'technology' && data.category === 'operating-system') return siteOf(data.place)?.host ?? null;
  return kind === 'host' ? data.host : answeringHostOf(observation);
}

/** The host that an observation shows to be there, if any. */
export function answeringHostOf({ kind, data }: Observation): string | null {
  if (kind === 'port' || kind === 'tls') return data.host;
  const isStartPage = kind === 'url' && data.status !== null && data.found_on === null;
  return isStartPage ? (siteOf(data.url)?.host ?? null) : null;
}
