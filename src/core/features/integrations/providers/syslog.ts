import { createSocket } from 'node:dgram';
import type { Socket } from 'node:net';
import { hostname } from 'node:os';
import { connectTo } from '../../../platform/external/connect.js';
import { ExternalError } from '../../../platform/external/errors.js';
import { denyConnection } from '../../../platform/external/policy.js';
import { createResolve } from '../../../platform/net/dns.js';
import { destinationOf, formatEndpoint } from '../../../platform/net/host.js';
import type { Severity } from '../../../shared/contracts/finding.js';
import { onAbort } from '../../../shared/support/abort.js';
import { messageOf, ParapetError } from '../../../shared/support/errors.js';
import type { OutgoingEvent } from '../../outbox/events.js';
import type { DestinationClient } from './client.js';
import type { Receipts } from './provider.js';

const DEFAULT_PORTS = { tcp: 514, udp: 514, tls: 6514 };
const TIMEOUT_MS = 20_000;
const CLOSE_TIMEOUT_MS = 2000;
/** Facility local0, and syslog's level for each severity. */
const PRIORITIES: Record<Severity, number> = { critical: 130, high: 131, medium: 132, low: 133, info: 134 };

interface SyslogAddress {
  transport: keyof typeof DEFAULT_PORTS;
  host: string;
  port: number;
}

export function parseSyslogAddress(text: string): SyslogAddress | undefined {
  const [, scheme = '', name = '', digits] =
    /^(tcp|udp|tls):\/\/([\w.-]+|\[[\da-f:.]+\])(?::(\d{1,5}))?\/?$/i.exec(text) ?? [];
  if (!URL.canParse(`http://${name}`)) return undefined;
  const transport = scheme.toLowerCase() as SyslogAddress['transport'];
  const port = digits === undefined ? DEFAULT_PORTS[transport] : Number(digits);
  return port > 0 && port < 65_536
    ? { transport, host: destinationOf(new URL(`http://${name}`)).host, port }
    : undefined;
}

/** Opens the connection and sends nothing. Returns what that cannot show. */
export async function testSyslog(client: DestinationClient): Promise<string> {
  await sendSyslog(client, [], () => '');
  return addressOf(client).transport === 'udp'
    ? 'UDP confirms nothing, so events can be lost unnoticed. Prefer tcp:// or tls://.'
    : 'Syslog confirms only the connection. Check in the SIEM that the first events are parsed.';
}

/** @param format Gives one line of at most so many bytes. */
export async function sendSyslog(
  client: DestinationClient,
  events: readonly OutgoingEvent[],
  format: (event: OutgoingEvent, maxBytes: number) => string,
): Promise<Receipts> {
  const { transport, host, port } = addressOf(client);
  const lines = events.map((event) => {
    const header = `<${PRIORITIES[event.severity]}>1 ${event.at} ${hostname()} parapet - - - `;
    return header + format(event, (transport === 'udp' ? 1024 : 4096) - header.length - 1);
  });
  const destination = { scheme: transport === 'tls' ? ('https' as const) : undefined, host, port };
  const signal = AbortSignal.any([client.signal, AbortSignal.timeout(TIMEOUT_MS)]);
  const { policy, trust } = client;
  const resolve = createResolve(null);
  try {
    if (transport === 'udp') {
      const [address = ''] = await resolve(host, signal);
      const denial = denyConnection(destination, address, policy, false);
      if (denial) throw new Error(denial);
      await sendDatagrams(address, port, lines);
    } else {
      await sendStream(
        await connectTo(destination, { ...trust, resolve, policy, exposesCredentials: false, signal }),
        lines,
        signal,
      );
    }
    return [];
  } catch (error) {
    client.signal.throwIfAborted();
    throw new ExternalError(
      `${client.name} at ${formatEndpoint({ host, port })} failed. ${messageOf(error)}`,
    );
  }
}

function addressOf(client: DestinationClient): SyslogAddress {
  const address = parseSyslogAddress(client.setting('endpoint_url'));
  if (!address) throw new ParapetError('Its endpoint is no syslog address.');
  return address;
}

/** Syslog has no acknowledgements. The closest thing is the receiver closing cleanly after the sender, so that is awaited. */
async function sendStream(socket: Socket, lines: readonly string[], signal: AbortSignal): Promise<void> {
  let farewell: NodeJS.Timeout | undefined;
  const stopListening = onAbort(signal, () => socket.destroy(new Error('It does not take what is sent')));
  try {
    await new Promise<void>((resolve, reject) => {
      socket
        .on('error', reject)
        .on('close', () => resolve())
        .resume();
      socket.end(lines.map((line) => `${line}\n`).join(''), () => {
        farewell = setTimeout(resolve, CLOSE_TIMEOUT_MS);
      });
    });
  } finally {
    clearTimeout(farewell);
    stopListening();
    socket.destroy();
  }
}

async function sendDatagrams(address: string, port: number, lines: readonly string[]): Promise<void> {
  const socket = createSocket(address.includes(':') ? 'udp6' : 'udp4');
  try {
    await new Promise<void>((resolve, reject) => socket.on('error', reject).connect(port, address, resolve));
    for (const line of lines) {
      await new Promise((resolve, reject) =>
        socket.send(line, (error) => (error ? reject(error) : resolve(null))),
      );
    }
  } finally {
    socket.close();
  }
}
