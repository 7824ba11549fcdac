import { createSocket, type Socket } from 'node:dgram';
import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import { type AddressInfo, isIP, isIPv6 } from 'node:net';
import dnsPacket, { type Answer, type DecodedPacket, type Question } from 'dns-packet';
import * as z from 'zod';
import { printable, truncate } from '../../shared/support/text.js';
import { canonicalAddress } from '../net/address.js';
import { isQueryable } from '../net/dns-query/message.js';
import { clockMs } from '../store/clock.js';
import { type CallbackAddress, isLoopback } from './address.js';
import { replyTo, type Tokens } from './tokens.js';

const MAX_CONNECTIONS = 512;
const MAX_REQUEST_MS = 5000;
const MAX_TEXT_LENGTH = 200;
const REFUSED = 5;

/** A request that carried a token. Its other headers and its body may hold the target's secrets, and are dropped. */
export const callSchema = z.object({
  token: z.string(),
  protocol: z.enum(['http', 'dns']),
  /** The caller's address. For DNS, that of its resolver. */
  from: z.string(),
  /** The method, or the type of the query. */
  method: z.string(),
  userAgent: z.string(),
  atMs: z.number(),
});
export type Call = z.infer<typeof callSchema>;

export interface Listener {
  port: number;
  close(): void;
}

type OnCall = (call: Call) => void;

/** Answers HTTP, and DNS for the address's zone. Beyond loopback it takes every interface, since NAT may lie between. */
export async function listen(address: CallbackAddress, tokens: Tokens, onCall: OnCall): Promise<Listener> {
  const { host, port, zone } = address;
  const local = isLoopback(host) ? host : isIPv6(host) ? '::' : '0.0.0.0';
  const server = httpServer(tokens, onCall);
  const socket = zone && dnsSocket(host, zone.host, tokens, onCall);
  const close = (): void => {
    server.close().closeAllConnections();
    socket?.close();
  };
  try {
    await once(server.listen(port, local), 'listening');
    if (socket) await once(socket.bind(zone.port, local), 'listening');
  } catch (error) {
    close();
    throw error;
  }
  return { port: (server.address() as AddressInfo).port, close };
}

function httpServer(tokens: Tokens, onCall: OnCall): Server {
  const server = createServer(({ url, method = '', headers, socket }, response) => {
    const token = tokens.findIn(`${url} ${headers.host}`);
    if (token && socket.remoteAddress) {
      const userAgent = truncate(printable(headers['user-agent'] ?? ''), MAX_TEXT_LENGTH);
      const from = addressOf(socket.remoteAddress);
      onCall({ token, protocol: 'http', from, method, userAgent, atMs: clockMs() });
    }
    const body = token && !url?.endsWith('.dtd') ? replyTo(token).body : '';
    response.writeHead(token ? 200 : 404, {
      'content-type': 'text/html',
      'content-length': body.length,
      'cache-control': 'no-store',
      connection: 'close',
    });
    response.end(body);
  });
  server.maxConnections = MAX_CONNECTIONS;
  // A connection that cannot be accepted is lost, and the listener goes on.
  return server.setTimeout(MAX_REQUEST_MS).on('error', () => {});
}

function dnsSocket(host: string, zone: string, tokens: Tokens, onCall: OnCall): Socket {
  const socket = createSocket(isIPv6(host) ? 'udp6' : 'udp4').on('error', () => {});
  return socket.on('message', (message, { address, port }) => {
    const query = queryIn(message);
    const [question] = query?.questions ?? [];
    if (!query || !question || !isQueryable(question.name) || port === 0) return;
    const name = question.name.toLowerCase();
    const isInZone = name === zone || name.endsWith(`.${zone}`);
    const token = isInZone && tokens.findIn(name);
    if (token) {
      const from = addressOf(address);
      onCall({ token, protocol: 'dns', from, method: question.type, userAgent: '', atMs: clockMs() });
    }
    const response = dnsPacket.encode({
      type: 'response',
      id: query.id,
      flags: isInZone ? dnsPacket.AUTHORITATIVE_ANSWER : REFUSED,
      questions: [question],
      answers: isInZone ? answersTo(question, host) : [],
    });
    socket.send(response, port, address);
  });
}

function queryIn(message: Buffer): DecodedPacket | undefined {
  try {
    const packet = dnsPacket.decode(message);
    return packet.flag_qr ? undefined : packet;
  } catch {
    return undefined;
  }
}

/** Every name of the zone leads to the listener. */
function answersTo({ name, type }: Question, host: string): Answer[] {
  if (isIP(host) === 0) return [{ name, type: 'CNAME', ttl: 0, data: host }];
  const own = isIPv6(host) ? 'AAAA' : 'A';
  return type === own ? [{ name, type: own, ttl: 0, data: host }] : [];
}

function addressOf(peer: string): string {
  return canonicalAddress(peer.replace(/%.*/, ''));
}
