import { X509Certificate } from 'node:crypto';
import { NetError, noReplyWithin } from '../../../platform/net/errors.js';
import { destinationOf } from '../../../platform/net/host.js';
import { USER_AGENT } from '../../../platform/net/http/headers.js';
import type { HttpReply } from '../../../platform/net/http/reply.js';
import type { Wire } from '../../../platform/net/wire.js';
import type { Unit } from '../../engine/step.js';

const ENOUGH_BYTES = 64 * 1024;
const HEAD = /^HTTP\/1\.[01] (\d{3}).*?\r?\n\r?\n/s;

/** The status of a server that hangs up, or refuses the handshake, for a name that it does not know. */
export const NO_REPLY = 0;

export interface HostReply extends HttpReply {
  certificateNames: string[];
}

/**
 * Asks a server for the root of a name's site, as a stranger, in the `Host` header and the TLS hello alike.
 * The HTTP client would not do: it takes a 503 or a hang-up, the usual answers to an unknown name, for overload.
 */
export function askForHost(origin: URL, name: string, { gate, signal }: Unit): Promise<HostReply> {
  const host = origin.port ? `${name}:${origin.port}` : name;
  const request = { url: origin, headers: { host }, isAnonymous: true };
  const silence = { url: origin, request, status: NO_REPLY, headers: {}, body: Buffer.alloc(0) };
  const rest = { elapsedMs: 0, cut: null, userHeaders: [] };

  const converse = async (wire: Wire): Promise<HostReply> => {
    if (origin.protocol === 'https:' && !(await shakesHands(wire, name, gate.timeoutMs)))
      return { ...silence, ...rest, certificateNames: [] };
    const certificateNames = namesIn(wire.peerCertificates()[0]);
    wire.write(
      `GET / HTTP/1.1\r\nHost: ${host}\r\nUser-Agent: ${USER_AGENT}\r\nAccept: */*\r\nConnection: close\r\n\r\n`,
    );
    const { data, end } = await wire.read(isWhole, gate.timeoutMs);
    if (end === 'timeout' && data.length === 0) throw noReplyWithin(gate.timeoutMs);
    const reply = { ...silence, ...rest, ...parse(data), certificateNames };
    if (reply.status === 429) throw new NetError('unreachable', 'The server answered 429');
    return reply;
  };
  return gate.converse(destinationOf(origin), converse, signal);
}

async function shakesHands(wire: Wire, name: string, timeoutMs: number): Promise<boolean> {
  try {
    await wire.startTls(timeoutMs, name.replace(/^\[|\]$/g, ''));
    return true;
  } catch (error) {
    if (error instanceof NetError && error.kind !== 'timeout') return false;
    throw error;
  }
}

function namesIn(certificate: Buffer | undefined): string[] {
  const names = certificate ? (new X509Certificate(certificate).subjectAltName ?? '') : '';
  return [...names.toLowerCase().matchAll(/(?:^|, )dns:(?:\*\.)?([a-z\d][\w.-]*)(?=,|$)/g)].map(
    ([, name = '']) => name,
  );
}

function isWhole(data: Buffer): boolean {
  const text = data.toString('latin1');
  const head = HEAD.exec(text)?.[0];
  const length = head && /^content-length: *(\d+)/im.exec(head)?.[1];
  if (data.length >= ENOUGH_BYTES) return true;
  return length ? data.length >= head.length + Number(length) : text.endsWith('\r\n0\r\n\r\n');
}

function parse(data: Buffer): Pick<HttpReply, 'status' | 'headers' | 'body'> | undefined {
  const text = data.toString('latin1', 0, ENOUGH_BYTES);
  const [head, status] = HEAD.exec(text) ?? [];
  if (!head) return undefined;
  const fields = [...head.matchAll(/^([\w-]+): *(.*)/gm)].map(([, name = '', value]) => [
    name.toLowerCase(),
    value,
  ]);
  const headers: Record<string, string> = Object.fromEntries(fields);
  const sent = text.slice(head.length);
  const body = headers['transfer-encoding'] ? sent.replace(/(?:^|\r\n)[\da-f]{1,8}\r\n/gi, '') : sent;
  return { status: Number(status), headers, body: Buffer.from(body, 'latin1') };
}
