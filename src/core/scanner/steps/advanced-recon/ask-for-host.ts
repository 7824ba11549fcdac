import type { X509Certificate } from 'node:crypto';
import type { BufferedSocket } from '../../../platform/net/buffered-socket.js';
import { NetError } from '../../../platform/net/errors.js';
import { destinationOf } from '../../../platform/net/host.js';
import { exchange } from '../../../platform/net/http/exchange.js';
import { USER_AGENT } from '../../../platform/net/http/headers.js';
import { transportOver } from '../../../platform/net/http/transport.js';
import type { HttpResponse } from '../../../platform/net/http-message.js';
import { EITHER_HTTP, secure } from '../../../platform/net/tls.js';
import { ANONYMOUS } from '../../../shared/contracts/sign-in.js';
import type { Unit } from '../../engine/step.js';

const MAX_BODY_BYTES = 64 * 1024;

/** The status of a server that hangs up, or refuses the handshake, for a name that it does not know. */
export const NO_RESPONSE = 0;

export interface HostResponse extends HttpResponse {
  certificateNames: string[];
}

/**
 * Asks a server for the root of a name's site, as an anonymous user, in the `Host` header and the TLS hello alike.
 * It uses the HTTP client's exchange without its retries and pacing, which would take a 503 or a closed connection,
 * the usual answers to an unknown name, for overload.
 */
export async function askForHost(
  origin: URL,
  name: string,
  { gate, signal, sender }: Unit,
): Promise<HostResponse> {
  const host = origin.port ? `${name}:${origin.port}` : name;
  const request = { url: origin, headers: { host }, as: ANONYMOUS };
  const message = { url: origin, headers: { host, 'user-agent': USER_AGENT, accept: '*/*' } };
  const { timeoutMs } = gate;

  const ask = async (opened: BufferedSocket): Promise<HostResponse> => {
    const common = { url: origin, request, elapsedMs: 0, cut: null, userHeaders: [] };
    let certificateNames: string[] = [];
    let socket = opened.handOver();
    const outgoing = { headers: message.headers, userHeaders: [] };
    const sent = {
      request,
      outgoing,
      options: { sender },
      address: socket.remoteAddress,
      sentAt: performance.now(),
    };
    try {
      if (origin.protocol === 'https:') {
        const secured = await secure(socket, name.replace(/^\[|\]$/g, ''), timeoutMs, signal, {
          alpn: EITHER_HTTP,
        });
        certificateNames = namesIn(secured.getPeerX509Certificate());
        socket = secured;
      }
      const { status, headers, isHttp2, bytes } = await exchange(transportOver(socket), {
        message,
        timeoutMs,
        signal,
        firstBytes: MAX_BODY_BYTES,
        onHead: () => true,
      });
      const response = { ...common, status, headers, isHttp2, body: bytes, certificateNames };
      gate.traffic.exchanged?.({ ...sent, response });
      return response;
    } catch (error) {
      gate.traffic.exchanged?.({ ...sent, error });
      if (!(error instanceof NetError) || error.kind === 'timeout') throw error;
      return { ...common, status: NO_RESPONSE, headers: {}, body: Buffer.alloc(0), certificateNames };
    } finally {
      socket.destroy();
    }
  };
  const response = await gate.withSocket(destinationOf(origin), ask, signal);
  if (response.status === 429) throw new NetError('unreachable', 'The server answered 429');
  return response;
}

function namesIn(certificate: X509Certificate | undefined): string[] {
  const names = certificate?.subjectAltName ?? '';
  return [...names.toLowerCase().matchAll(/(?:^|, )dns:(?:\*\.)?([a-z\d][\w.-]*)(?=,|$)/g)].map(
    ([, name = '']) => name,
  );
}
