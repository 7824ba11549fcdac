import { bracketed } from '../../platform/net/host.js';
import { parseTarget } from '../../platform/net/target.js';
import type { Database } from '../../platform/store/sql.js';
import { counts } from '../../results/findings/inventory.js';
import { assetNameAt, assetOf } from '../../scanner/places/asset-name.js';
import type { AssetSource } from '../../shared/contracts/asset.js';
import { groupBy } from '../../shared/support/group.js';
import { isPlaceholder } from '../../shared/support/placeholder.js';
import { asAddress, type HostReference } from './identity.js';

/** A host as one scan, import or person saw it. */
export interface HostSighting extends HostReference {
  /** Null for a person. */
  scanId: string | null;
  at: string;
  source: AssetSource;
  /** The host had an open port or a finding. Closed ports alone do not create an asset. */
  hasAnswered: boolean;
}

/** What the inventory's scans saw of some queued hosts, oldest first. */
export async function sightingsOf(
  db: Database,
  projectId: string,
  queued: readonly { identity: string; scan_id: string | null }[],
): Promise<HostSighting[]> {
  const sightings: HostSighting[] = [];
  for (const [scanId, rows] of groupBy(queued, ({ scan_id }) => scan_id)) {
    const hosts = [...new Set(rows.map(({ identity }) => identity))];
    if (scanId) sightings.push(...(await sightingsBy(db, projectId, scanId, hosts)));
    else if (scanId === '') {
      const byPerson = { scanId: null, at: '', source: 'Manual', target: null, hasAnswered: true } as const;
      sightings.push(...hosts.map((host) => ({ ...byPerson, host })));
    }
  }
  // Only a scan shows that a host of such a name exists.
  return sightings
    .filter(({ source, host }) => source === 'Network Scan' || !isPlaceholder(host))
    .sort((a, b) => a.at.localeCompare(b.at));
}

async function sightingsBy(
  db: Database,
  projectId: string,
  scanId: string,
  hosts: string[],
): Promise<HostSighting[]> {
  const scan = await db
    .selectFrom('scans')
    .select(['kind', 'asset', 'created_at'])
    .where('id', '=', scanId)
    .where(counts('scans.id'))
    .executeTakeFirst();
  if (!scan) return [];
  const seen = await db
    .selectFrom('seen_hosts')
    .select(['host', 'address'])
    .where((eb) => eb.and({ project_id: projectId, scan_id: scanId }))
    .where('host', 'in', hosts)
    .execute();
  const answered = new Map(seen.map(({ host, address }) => [host, address]));
  const addresses = await addressesOf(db, scanId, hosts);
  const target = scan.asset === null ? null : await soleTargetOf(db, scanId);
  const application =
    scan.asset !== null && target !== null ? assetOf(scan.asset, [parseTarget(target)]) : null;

  return hosts.map((host) => {
    const label = assetNameAt(bracketed(host), application);
    return {
      host,
      label,
      address: addresses.get(host) ?? asAddress(answered.get(host)),
      scanId,
      at: scan.created_at,
      source: scan.kind === 'import' ? 'Import' : 'Network Scan',
      target: label && target,
      hasAnswered: answered.has(host),
    };
  });
}

async function soleTargetOf(db: Database, scanId: string): Promise<string | null> {
  const plan = await db
    .selectFrom('scan_plans')
    .select('targets')
    .where('scan_id', '=', scanId)
    .executeTakeFirst();
  const [target, another]: string[] = JSON.parse(plan?.targets ?? '[]');
  return another === undefined ? (target ?? null) : null;
}

async function addressesOf(
  db: Database,
  scanId: string,
  hosts: string[],
): Promise<Map<string, string | null>> {
  const contacts = await db
    .selectFrom('contacts')
    .select(['host', 'address'])
    .where('scan_id', '=', scanId)
    .where('host', 'in', hosts)
    .where('kind', '<>', 'DNS')
    .execute();
  const sweeps = await db
    .selectFrom('observations')
    .select('data')
    .where((eb) => eb.and({ scan_id: scanId, kind: 'host' }))
    .where('host', 'in', hosts)
    .execute();
  const known: { host: string; address: string }[] = [
    ...contacts,
    ...sweeps.map(({ data }) => JSON.parse(data)),
  ];
  return new Map(known.map(({ host, address }) => [host, asAddress(address)]));
}
