import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import dnsPacket, { type Answer, type DecodedPacket } from 'dns-packet';
import { atEnd, scratchFolder } from '../support/resources.js';
import { start } from './daemons.js';
import { freePort } from './ports.js';

/** The text of a zone file: an SOA and an NS record, and the given lines. */
export function zone(origin: string, lines: string): string {
  return `$ORIGIN ${origin}.\n$TTL 300\n@ SOA ns.${origin}. admin.${origin}. 1 3600 600 86400 300\n@ NS ns.${origin}.\n${lines}\n`;
}

/** A real nsd that serves these zone files, by origin. As a scan's resolver it refuses all other names. */
export async function nsd(
  zones: Record<string, string>,
  zoneOptions = '',
  wantedPort?: number,
): Promise<string> {
  const [folder, port] = [scratchFolder(), wantedPort ?? (await freePort())];
  const blocks = Object.entries(zones).map(([origin, text], index) => {
    writeFileSync(join(folder, `${index}.zone`), text);
    return `zone:\n name: "${origin}"\n zonefile: "${index}.zone"\n ${zoneOptions}`;
  });
  const files = ['zonelistfile', 'xfrdfile', 'pidfile', 'cookie-secret-file'].map(
    (key) => `${key}: "${folder}/${key}"`,
  );
  const server = [
    `ip-address: 127.0.0.1@${port}`,
    'username: ""',
    'database: ""',
    `zonesdir: "${folder}"`,
    `xfrdir: "${folder}"`,
    'rrl-ratelimit: 0',
    'rrl-whitelist-ratelimit: 0',
    ...files,
  ];
  const config = join(folder, 'nsd.conf');
  writeFileSync(
    config,
    `server:\n ${server.join('\n ')}\nremote-control:\n control-enable: no\n${blocks.join('\n')}\n`,
  );
  return `127.0.0.1:${await start('nsd', ['-d', '-c', config], port)}`;
}

/** A real dnsmasq that asks no other server, and says that names under `.test` which it lacks do not exist. */
export async function dnsmasq(...lines: string[]): Promise<string> {
  const [config, port] = [join(scratchFolder(), 'dnsmasq.conf'), await freePort()];
  const usual = ['listen-address=127.0.0.1', 'bind-interfaces', 'no-resolv', 'no-hosts', 'local=/test/'];
  writeFileSync(config, [`port=${port}`, ...usual, ...lines, ''].join('\n'));
  const args = ['--keep-in-foreground', '--log-facility=-', '--pid-file=', `--conf-file=${config}`];
  return `127.0.0.1:${await start('dnsmasq', args, port)}`;
}

/** A relay to a DNS server, which may be swapped. It drops every nth query. */
export async function lossyRelay(server: string, oneIn: number) {
  const [front, back] = [createSocket('udp4'), createSocket('udp4')];
  const askers = new Map<number, { id: number; port: number }>();
  const relay = { resolver: '', server, queries: 0, dropped: 0 };
  front.on('message', (message, { port }) => {
    const own = ++relay.queries & 0xffff;
    if (relay.queries % oneIn === 0) return void relay.dropped++;
    askers.set(own, { id: message.readUInt16BE(0), port });
    message.writeUInt16BE(own);
    back.send(message, Number(relay.server.split(':')[1]), '127.0.0.1');
  });
  back.on('message', (message) => {
    const asker = askers.get(message.readUInt16BE(0))!;
    message.writeUInt16BE(asker.id);
    front.send(message, asker.port, '127.0.0.1');
  });
  for (const socket of [front, back]) {
    await once(socket.bind(0, '127.0.0.1'), 'listening');
    atEnd(() => socket.close());
  }
  return Object.assign(relay, { resolver: `127.0.0.1:${front.address().port}` });
}

export const RCODES = { NOERROR: 0, FORMERR: 1, SERVFAIL: 2, NXDOMAIN: 3, REFUSED: 5 };

export type Scripted = Answer[] | keyof typeof RCODES | 'silence';

/** A DNS server over UDP that answers from a function, for what no real one can be made to do. */
export async function scriptedDns(answer: (name: string, type: string, query: DecodedPacket) => Scripted) {
  const asked: string[] = [];
  const socket = createSocket('udp4', (message, from) => {
    const query = dnsPacket.decode(message);
    const { name, type } = query.questions![0]!;
    asked.push(`${name} ${type}`);
    const result = answer(name, type, query);
    if (result === 'silence') return;
    const [rcode, answers] = typeof result === 'string' ? [RCODES[result], []] : [0, result];
    const flags = dnsPacket.RECURSION_AVAILABLE | rcode;
    const response = { type: 'response' as const, id: query.id, flags, questions: query.questions, answers };
    socket.send(dnsPacket.encode(response), from.port, from.address);
  });
  await once(socket.bind(0, '127.0.0.1'), 'listening');
  atEnd(() => socket.close());
  return { resolver: `127.0.0.1:${socket.address().port}`, asked };
}
