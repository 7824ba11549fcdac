import { sql } from 'kysely';
import type { KnownTarget } from '../contracts/api/index.js';
import type { OpenPort } from '../contracts/observations.js';
import { expireAcceptances } from '../findings/acceptances.js';
import { counts } from '../findings/inventory.js';
import { isAddress } from '../net/address.js';
import { observationsOf } from '../scans/report.js';
import { contains, countOf, offsetOf, type Page, type Paging } from '../store/paging.js';
import type { Database } from '../store/sql.js';
import { groupBy } from '../support/group.js';
import { openFindings } from './overviews.js';

/** The first that fits names a host. */
const TYPES: [type: string, services: RegExp][] = [
  ['Web Server', /^https?\b/],
  ['Database', /sql|redis|mongo|memcache|elastic|oracle|mariadb/],
  ['File Server', /ftp|smb|nfs|microsoft-ds/],
  ['Mail Server', /smtp|imap|pop3/],
];

const SYSTEMS = /\b(?:Ubuntu|Debian|Raspbian|CentOS|Red Hat|Fedora|Alpine|FreeBSD|Windows)\b/;

export async function listTargets(
  db: Database,
  projectId: string,
  { search, page, limit }: Paging & { search?: string },
): Promise<Page<KnownTarget>> {
  await expireAcceptances(db);
  const seen = db
    .selectFrom('seen_hosts')
    .where('seen_hosts.project_id', '=', projectId)
    .where(counts('seen_hosts.scan_id'));
  const all = (search ? seen.where(contains(sql.ref('host'), search)) : seen).select('host').distinct();
  const total = await countOf(db.selectFrom(all.as('hosts')));
  const hosts = (await all.orderBy('host').limit(limit).offset(offsetOf({ page, limit })).execute()).map(
    ({ host }) => host,
  );
  if (hosts.length === 0) return { items: [], total, page, limit };

  const sightings = await seen
    .innerJoin('scans', 'scans.id', 'scan_id')
    .select(['host', 'scan_id', 'created_at'])
    .where('host', 'in', hosts)
    .orderBy('created_at', 'desc')
    .execute();
  const open = await openFindings(db, projectId)
    .select((eb) => ['host', eb.fn.countAll().as('count')])
    .where('host', 'in', hosts)
    .groupBy('host')
    .execute();
  const services = await latestServices(db, sightings);
  const addresses = await latestAddresses(db, projectId, hosts);

  const items = hosts.map((host): KnownTarget => {
    const own = services.get(host) ?? [];
    return {
      hostname: host,
      ip: isAddress(host) ? host : (addresses.get(host) ?? null),
      os: own.map(({ banner }) => SYSTEMS.exec(banner ?? '')?.[0]).find(Boolean) ?? null,
      type: TYPES.find(([, names]) => own.some(({ service }) => names.test(service)))?.[0] ?? 'Host',
      services: own,
      known_vulnerabilities: Number(open.find((row) => row.host === host)?.count ?? 0),
      last_seen_at: sightings.find((row) => row.host === host)?.created_at ?? null,
    };
  });
  return { items, total, page, limit };
}

/** Of each host, the open ports in the newest scan that found any. */
async function latestServices(
  db: Database,
  newestFirst: readonly { host: string; scan_id: string }[],
): Promise<Map<string, OpenPort[]>> {
  const services = new Map<string, OpenPort[]>();
  for (const [scanId, rows] of groupBy(newestFirst, ({ scan_id }) => scan_id)) {
    const wanted = new Set(rows.map(({ host }) => host).filter((host) => !services.has(host)));
    if (wanted.size === 0) continue;
    const ports = (await observationsOf(db, scanId, 'port')).filter(({ host }) => wanted.has(host));
    for (const [host, own] of groupBy(ports, (port) => port.host))
      services.set(
        host,
        own.sort((a, b) => a.port - b.port),
      );
  }
  return services;
}

async function latestAddresses(
  db: Database,
  projectId: string,
  hosts: readonly string[],
): Promise<Map<string, string>> {
  const rows = await db
    .selectFrom('contacts')
    .innerJoin('scans', 'scans.id', 'scan_id')
    .select(['host', 'address'])
    .where('project_id', '=', projectId)
    .where('host', 'in', hosts)
    .orderBy('last_at')
    .execute();
  return new Map(rows.map(({ host, address }) => [host, address]));
}
