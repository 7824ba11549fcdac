import { X509Certificate } from 'node:crypto';
import type { BufferedSocket } from '../../../platform/net/buffered-socket.js';
import { NetError, noResponseWithin } from '../../../platform/net/errors.js';
import { destinationOf } from '../../../platform/net/host.js';
import { USER_AGENT } from '../../../platform/net/http/headers.js';
import type { HttpResponse } from '../../../platform/net/http-message.js';
import type { Unit } from '../../engine/step.js';

const ENOUGH_BYTES = 64 * 1024;
const HEAD = /^HTTP\/1\.[01] (\d{3}).*?\r?\n\r?\n/s;

/** The status of a server that hangs up, or refuses the handshake, for a name that it does not know. */
export const NO_RESPONSE = 0;

export interface HostResponse extends HttpResponse {
  certificateNames: string[];
}

/**
 * Asks a server for the root of a name's site, as a stranger, in the `Host` header and the TLS hello alike.
 * The HTTP client would not do: it takes a 503 or a hang-up, the usual answers to an unknown name, for overload.
 */
export function askForHost(origin: URL, name: string, { gate, signal }: Unit): Promise<HostResponse> {
  const host = origin.port ? `${name}:${origin.port}` : name;
  const request = { url: origin, headers: { host }, isAnonymous: true };
  const silence = { url: origin, request, status: NO_RESPONSE, headers: {}, body: Buffer.alloc(0) };
  const rest = { elapsedMs: 0, cut: null, userHeaders: [] };

  const converse = async (socket: BufferedSocket): Promise<HostResponse> => {
    if (origin.protocol === 'https:' && !(await shakesHands(socket, name, gate.timeoutMs)))
      return { ...silence, ...rest, certificateNames: [] };
    const certificateNames = namesIn(socket.peerCertificates()[0]);
    socket.write(
      `GET / HTTP/1.1\r\nHost: ${host}\r\nUser-Agent: ${USER_AGENT}\r\nAccept: */*\r\nConnection: close\r\n\r\n`,
    );
    const { data, end } = await socket.read(isWhole, gate.timeoutMs);
    if (end === 'timeout' && data.length === 0) throw noResponseWithin(gate.timeoutMs);
    const response = { ...silence, ...rest, ...parse(data), certificateNames };
    if (response.status === 429) throw new NetError('unreachable', 'The server answered 429');
    return response;
  };
  return gate.withSocket(destinationOf(origin), converse, signal);
}

async function shakesHands(socket: BufferedSocket, name: string, timeoutMs: number): Promise<boolean> {
  try {
    await socket.startTls(timeoutMs, name.replace(/^\[|\]$/g, ''));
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

function parse(data: Buffer): Pick<HttpResponse, 'status' | 'headers' | 'body'> | undefined {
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
