import { type Database, inChunks, keyOf } from '../../platform/store/sql.js';
import { Places } from '../../scanner/analysis/places.js';
import { siteOf } from '../../scanner/places/location.js';
import type { Finding } from '../../shared/contracts/finding.js';
import { observationSchema } from '../../shared/contracts/observations.js';
import { counts } from './inventory.js';

/** The places of some findings, with the addresses at which the project last saw their hosts. */
export async function placesInProject(
  db: Database,
  projectId: string,
  findings: readonly Finding[],
): Promise<Places> {
  const names = new Set(findings.flatMap(({ location }) => siteOf(location)?.host ?? []));
  const latest = new Map<string, { kind: string; data: string }>();
  await inChunks(
    [...names].flatMap((name) => [keyOf('host', name), keyOf('subdomain', name)]),
    async (keys) => {
      const rows = await db
        .selectFrom('scans')
        .innerJoin('observations', 'observations.scan_id', 'scans.id')
        .select(['key', 'observations.kind', 'data'])
        .where('project_id', '=', projectId)
        .where(counts('scans.id'))
        .where('key', 'in', keys)
        .orderBy('created_at')
        .execute();
      for (const row of rows) latest.set(row.key, row);
    },
  );
  const seen = [...latest.values()].map(({ kind, data }) =>
    observationSchema.parse({ kind, data: JSON.parse(data) }),
  );
  return new Places({
    hosts: seen.flatMap(({ kind, data }) => (kind === 'host' ? [data] : [])),
    subdomains: seen.flatMap(({ kind, data }) => (kind === 'subdomain' ? [data] : [])),
  });
}
