import { sql } from 'kysely';
import { parsePorts } from '../../platform/net/ports.js';
import type { ScanRow } from '../../platform/store/schema.js';
import { type Database, inChunks } from '../../platform/store/sql.js';
import { SCANNED_AT } from '../../results/findings/dates.js';
import { counts } from '../../results/findings/inventory.js';
import type { Observation } from '../../shared/contracts/observations.js';
import type { ScopeSummary } from '../../shared/contracts/report.js';
import { groupBy } from '../../shared/support/group.js';

/** How many recent port scans, and how many other scans, are read for an asset. */
const VISITS_READ = 20;

/** What one scan or import saw of an asset. */
export interface Visit {
  scanId: string;
  kind: ScanRow['kind'];
  at: string;
  /** The scan found an open port or a finding there. */
  hasFound: boolean;
  /** The ports that the scan's `-p` named. */
  ports: ReadonlySet<number> | null;
  observations: Observation[];
}

/** For each asset, its latest scans and imports that count, oldest first. */
export async function visitsOf(db: Database, assetIds: readonly string[]): Promise<Map<string, Visit[]>> {
  const isSweep = sql`exists (select 1 from observations sweeps where sweeps.scan_id = asset_scans.scan_id
    and sweeps.host = asset_scans.host and sweeps.kind = 'host')`;
  const age = sql<number>`dense_rank() over (partition by asset_id, ${isSweep}, has_answered, scans.kind = 'retest'
    order by ${SCANNED_AT} desc, scans.id)`;
  const links = db
    .selectFrom('asset_scans')
    .innerJoin('scans', 'scans.id', 'scan_id')
    .select([
      'asset_id',
      'scan_id',
      'host',
      'has_answered',
      'kind',
      SCANNED_AT.as('created_at'),
      age.as('age'),
    ])
    .where('asset_id', 'in', assetIds)
    .where(counts('scans.id'));
  const rows = await db
    .selectFrom(links.as('links'))
    .leftJoin('observations as seen', (join) =>
      join.onRef('seen.scan_id', '=', 'links.scan_id').onRef('seen.host', '=', 'links.host'),
    )
    .select([
      'asset_id',
      'links.scan_id',
      'links.kind',
      'has_answered',
      'created_at',
      'seen.kind as seenKind',
      'data',
    ])
    .where('age', '<=', VISITS_READ)
    .orderBy('created_at')
    .orderBy('links.scan_id')
    .orderBy('has_answered', 'desc')
    .execute();
  const ports = await portListsOf(db, [...new Set(rows.map(({ scan_id }) => scan_id))]);

  const visits = new Map<string, Visit[]>();
  for (const [assetId, own] of groupBy(rows, ({ asset_id }) => asset_id)) {
    const list: Visit[] = [];
    for (const { scan_id: scanId, kind, created_at: at, has_answered, seenKind, data } of own) {
      if (list.at(-1)?.scanId !== scanId)
        list.push({
          scanId,
          kind,
          at,
          hasFound: has_answered === 1,
          ports: ports.get(scanId) ?? null,
          observations: [],
        });
      if (data !== null)
        list.at(-1)?.observations.push({ kind: seenKind, data: JSON.parse(data) } as Observation);
    }
    visits.set(assetId, list);
  }
  return visits;
}

async function portListsOf(db: Database, scanIds: string[]): Promise<Map<string, Set<number>>> {
  const [byScan, byText] = [new Map<string, Set<number>>(), new Map<string, Set<number>>()];
  await inChunks(scanIds, async (ids) => {
    const plans = await db
      .selectFrom('scan_plans')
      .select(['scan_id', 'scope'])
      .where('scan_id', 'in', ids)
      .execute();
    for (const { scan_id, scope } of plans) {
      const { ports }: ScopeSummary = JSON.parse(scope);
      if (ports === null) continue;
      const list = byText.get(ports) ?? new Set(parsePorts(ports));
      byText.set(ports, list);
      byScan.set(scan_id, list);
    }
  });
  return byScan;
}
