import { formatEndpoint } from '../../platform/net/host.js';
import { formatPorts, parsePorts } from '../../platform/net/ports.js';
import type { Database } from '../../platform/store/sql.js';
import { observationsOf } from '../../results/scans/report.js';
import type { OpenPort } from '../../shared/contracts/observations.js';
import { groupBy } from '../../shared/support/group.js';
import { assetAt } from './asset-at.js';
import { forgetCertificates } from './certificates.js';
import type { EndedScan } from './ended-scan.js';
import { raiseWarning, recover } from './raise.js';
import { sweptPorts } from './swept-ports.js';

/** Warns of each open port that an earlier scan found closed. For any other port, this scan is the baseline. */
export async function notePorts(trx: Database, scan: EndedScan): Promise<void> {
  const hosts = (await observationsOf(trx, scan.id, 'host')).filter(({ open, closed }) => open + closed > 0);
  if (hosts.length === 0) return;
  const openPorts = groupBy(await observationsOf(trx, scan.id, 'port'), ({ host }) => host);
  const sweptOf = await sweptPorts(trx, scan);
  for (const summary of hosts) {
    if (summary.unreliable) continue;
    const open = openPorts.get(summary.host) ?? [];
    await compare(trx, scan, summary.host, open, open.length < summary.open ? [] : sweptOf(summary));
  }
}

async function compare(
  trx: Database,
  scan: EndedScan,
  host: string,
  open: readonly OpenPort[],
  swept: readonly number[],
): Promise<void> {
  const place = { project_id: scan.projectId, host };
  const earlier = await trx
    .selectFrom('port_baselines')
    .selectAll()
    .where((eb) => eb.and(place))
    .executeTakeFirst();
  if (earlier && earlier.scanned_at > scan.startedAt) return;
  const [wasShut, wasOpen] = [setOf(earlier?.shut_ports), setOf(earlier?.open_ports)];
  const isOpen = new Set(open.map(({ port }) => port));
  const isShut = new Set(swept.filter((port) => !isOpen.has(port)));

  const facts = {
    shut_ports: textOf([...isShut, ...[...wasShut].filter((port) => !isOpen.has(port))]),
    open_ports: textOf([...isOpen, ...[...wasOpen].filter((port) => !isShut.has(port))]),
    scanned_at: scan.startedAt,
  };
  await trx
    .insertInto('port_baselines')
    .values({ ...place, ...facts })
    .onConflict((conflict) => conflict.columns(['project_id', 'host']).doUpdateSet(facts))
    .execute();

  for (const service of open) if (wasShut.has(service.port)) await warnOf(trx, scan, service);
  const closed = [...wasOpen].filter((port) => isShut.has(port)).map((port) => keyOfWarning({ host, port }));
  await recover(trx, scan.projectId, closed, 'A later scan found the port shut.');
  await forgetCertificates(trx, scan.projectId, host, (port) => isShut.has(port));
}

async function warnOf(trx: Database, scan: EndedScan, open: OpenPort): Promise<void> {
  const { host, port, service, product, version, banner } = open;
  const software = [product, version].filter(Boolean).join(' ');
  await raiseWarning(trx, {
    projectId: scan.projectId,
    assetId: await assetAt(trx, scan.projectId, {
      host,
      asset: scan.assetOn(host),
      location: formatEndpoint(open),
    }),
    key: keyOfWarning(open),
    type: 'new_open_port',
    title: `Port ${port} is newly open on ${host}`,
    description: `Scan ${scan.id} found it open. It was closed or filtered when a scan last tested it.`,
    source: 'Network Scan',
    affectedServices: [`${service}:${port}`],
    indicators: [software && `Software: ${software}`, banner && `Banner: ${banner}`].flatMap(
      (line) => line || [],
    ),
  });
}

function keyOfWarning(endpoint: { host: string; port: number }): string {
  return `new_open_port ${formatEndpoint(endpoint)}`;
}

function setOf(ports: string | undefined): Set<number> {
  return new Set(ports ? parsePorts(ports) : []);
}

function textOf(ports: readonly number[]): string {
  return formatPorts([...new Set(ports)].sort((a, b) => a - b));
}
