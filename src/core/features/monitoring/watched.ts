import { parsePorts } from '../../platform/net/ports.js';
import { parseTarget, portsOfUrl } from '../../platform/net/target.js';
import type { AssetRow } from '../../platform/store/asset-tables.js';
import { MONITOR } from '../../shared/catalogue/monitoring.js';
import { ParapetError } from '../../shared/support/errors.js';
import { servicesOf, targetOf } from '../assets/rows.js';
import type { Service, Watched } from './check.js';

const UNNAMED = 'tcp';

export type Watchable = Pick<AssetRow, 'target' | 'host' | 'ip' | 'services'>;

/**
 * What to connect to, or why there is nothing.
 * @param ports Those that the user named. Without any: the port of its target, then those that scans found open.
 */
export function watchedOf(asset: Watchable, ports: string | null): Watched | string {
  const target = parseTarget(targetOf(asset));
  if (target.kind === 'range') return 'A range of addresses cannot be monitored as one asset';

  const names = new Map<number, string>();
  if (target.kind === 'service') names.set(target.port, UNNAMED);
  if (target.kind === 'url' && target.scheme)
    for (const port of portsOfUrl(target)) names.set(port, target.scheme);
  for (const { port, service, protocol = 'tcp' } of servicesOf(asset)) {
    if (protocol === 'tcp') names.set(port, service === 'unknown' ? UNNAMED : service);
  }
  const services = (ports === null ? [...names.keys()] : parsePorts(ports))
    .slice(0, MONITOR.portsPerAsset)
    .map((port): Service => ({ name: names.get(port) ?? UNNAMED, port }));
  return services.length > 0
    ? { host: target.host, services }
    : 'None of its services is known. Scan it, or name its ports';
}

export function parseMonitoredPorts(text: string): number[] {
  const ports = parsePorts(text);
  if (ports.length <= MONITOR.portsPerAsset) return ports;
  throw new ParapetError(`At most ${MONITOR.portsPerAsset} ports of an asset can be monitored. Name fewer.`);
}
