import type { Observation } from '../contracts/observations.js';
import { type Database, inChunks } from '../store/sql.js';
import { siteOf } from './location.js';

interface Seer {
  projectId: string;
  /** Null for a person. */
  scanId: string | null;
}

export function recordHosts(
  trx: Database,
  { projectId, scanId }: Seer,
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

/** The host that an observation shows to be there, if any. */
export function answeringHostOf({ kind, data }: Observation): string | null {
  if (kind === 'port' || kind === 'tls') return data.host;
  const isStartPage = kind === 'url' && data.status !== null && data.found_on === null;
  return isStartPage ? (siteOf(data.url)?.host ?? null) : null;
}
