import { siteOf } from '../../scanner/places/location.js';
import { COMMON_PORTS } from '../../scanner/protocols/common-ports.js';
import { UNKNOWN_ASSET_TYPE } from '../../shared/catalogue/assets.js';
import type { Host, Observation, OpenPort } from '../../shared/contracts/observations.js';
import type { Visit } from './visits.js';

/** The first match gives the asset's type. */
const TYPES: [type: string, services: RegExp][] = [
  ['Web Server', /^https?\b|^www$/],
  ['Database', /sql|redis|mongo|memcache|elastic|oracle|mariadb/],
  ['File Server', /ftp|smb|cifs|nfs|microsoft-ds/],
  ['Mail Server', /smtp|imap|pop3/],
];

const SYSTEMS = /\b(?:Ubuntu|Debian|Raspbian|CentOS|Red Hat|Fedora|Alpine|FreeBSD|Windows)\b/;

const COMMON = new Set(COMMON_PORTS);
/** As many as nmap tries by default. */
const GENERAL_SWEEP = 1000;
const ALL_PORTS = 65_535;

/** The open ports after a scan. A port is dropped only by a scan that tested it. */
export function servicesAfter(before: readonly OpenPort[], visit: Visit): OpenPort[] {
  const sweeps = visit.observations.flatMap(({ kind, data }) => (kind === 'host' ? data : []));
  const wasTried = ({ port, protocol }: OpenPort): boolean =>
    protocol === undefined && sweeps.some((sweep) => covers(sweep, visit, port));
  const known = new Map(before.map((service) => [nameOfPort(service), service]));
  const after = new Map([...known].filter(([, service]) => !wasTried(service)));

  // Port scan results are applied last, since they are the most detailed.
  const seen = visit.observations.toSorted((a, b) => Number(a.kind === 'port') - Number(b.kind === 'port'));
  for (const service of seen.flatMap(serviceIn)) {
    const name = nameOfPort(service);
    const held = after.get(name) ?? known.get(name);
    after.set(name, held && knowsLess(service, held) ? held : service);
  }
  return [...after.values()].sort((a, b) => a.port - b.port);
}

export function nameOfPort({ port, protocol }: OpenPort): string {
  return protocol ? `${port}/${protocol}` : String(port);
}

export function typeOf(services: readonly OpenPort[]): string {
  return (
    TYPES.find(([, names]) => services.some(({ service }) => names.test(service)))?.[0] ?? UNKNOWN_ASSET_TYPE
  );
}

/** The operating system, only where a scan, an import or a banner names one. */
export function systemOf(visits: readonly Visit[], services: readonly OpenPort[]): string | null {
  const stated = visits.flatMap(({ observations }) =>
    observations.flatMap(({ kind, data }) => (kind === 'technology' ? data.name : [])),
  );
  const hinted = services.map(
    ({ banner, product, version }) => SYSTEMS.exec(`${banner} ${product} ${version}`)?.[0],
  );
  return stated.at(-1) ?? hinted.find(Boolean) ?? null;
}

/** Whether the host responded to the scan at all. */
export function hasAnswered({ hasFound, observations }: Visit): boolean {
  return hasFound || observations.some(({ kind, data }) => kind === 'host' && data.closed > 0);
}

function covers({ open, closed, filtered, untested }: Host, { ports }: Visit, port: number): boolean {
  const tried = open + closed + filtered;
  if (untested > 0 || open + closed === 0) return false;
  if (ports) return ports.has(port) && tried >= ports.size;
  return tried >= ALL_PORTS || (tried >= GENERAL_SWEEP && COMMON.has(port));
}

function serviceIn({ kind, data }: Observation): OpenPort[] {
  if (kind === 'port') return [data];
  const unnamed = { product: null, version: null, banner: null };
  if (kind === 'tls')
    return [{ host: data.host, port: data.port, service: 'unknown', tls: true, ...unnamed }];
  const site = kind === 'url' ? siteOf(data.url) : undefined;
  if (!site?.port || !site.scheme) return [];
  return [
    { host: site.host, port: site.port, service: site.scheme, tls: site.scheme === 'https', ...unnamed },
  ];
}

function knowsLess(seen: OpenPort, held: OpenPort): boolean {
  if (seen.service === 'unknown') return held.service !== 'unknown';
  return seen.product === null && seen.banner === null && held.service.startsWith(seen.service.slice(0, 4));
}
