import { ParapetError } from '../../shared/support/errors.js';

const HIGHEST_PORT = 65_535;

// The service names that people pass to -p.
const PORT_NAMES = new Map(
  Object.entries({
    ftp: 21,
    ssh: 22,
    telnet: 23,
    smtp: 25,
    domain: 53,
    http: 80,
    pop3: 110,
    imap: 143,
    ldap: 389,
    https: 443,
    'microsoft-ds': 445,
    smtps: 465,
    submission: 587,
    imaps: 993,
    pop3s: 995,
    mysql: 3306,
    'ms-wbt-server': 3389,
    postgresql: 5432,
    vnc: 5900,
    redis: 6379,
    'http-proxy': 8080,
  }),
);

export function parsePort(text: string): number {
  const port = /^\d+$/.test(text) ? Number(text) : 0;
  if (port < 1 || port > HIGHEST_PORT)
    throw new ParapetError(`"${text}" is not a port from 1 to ${HIGHEST_PORT}`);
  return port;
}

/** Reads nmap's port syntax, such as `22,80,8000-8100`, `-1024`, `T:443` or `-`, into a sorted list. */
export function parsePorts(text: string): number[] {
  const ports = new Set<number>();
  for (const item of text.split(',').map((part) => part.replace(/^\s*T:/i, '').trim())) {
    if (item === '') continue;
    const [first, last] = parsePortSpan(item);
    for (let port = first; port <= last; port++) ports.add(port);
  }
  if (ports.size === 0)
    throw new ParapetError('No ports given. Write them like 22,80,8000-8100, or - for all.');
  return [...ports].sort((a, b) => a - b);
}

function parsePortSpan(item: string): [number, number] {
  if (/^[USP]:/i.test(item)) throw new ParapetError(`"${item}": only TCP ports can be scanned`);
  const named = PORT_NAMES.get(item.toLowerCase());
  if (named) return [named, named];

  const span = /^(\d*) ?- ?(\d*)$/.exec(item);
  if (!span) return [parsePort(item), parsePort(item)];
  // Port 0 cannot be connected to, but 0-65535 is a common way to say "all".
  const first = Number(span[1]) === 0 ? 1 : parsePort(span[1] ?? '');
  const last = span[2] ? parsePort(span[2]) : HIGHEST_PORT;
  if (last < first) throw new ParapetError(`the port range ${item} ends before it starts`);
  return [first, last];
}

/** Writes sorted ports back in the same syntax. */
export function formatPorts(ports: readonly number[]): string {
  const spans: [number, number][] = [];
  for (const port of ports) {
    const current = spans.at(-1);
    if (current?.[1] === port - 1) current[1] = port;
    else spans.push([port, port]);
  }
  return spans.map(([first, last]) => (first === last ? first : `${first}-${last}`)).join(',');
}
