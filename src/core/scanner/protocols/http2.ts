import { NetError, RefusedError } from '../../platform/net/errors.js';
import { originOf } from '../../platform/net/host.js';
import { headerValue } from '../../platform/net/http-message.js';
import { negotiated, secure } from '../../platform/net/tls.js';
import { ANONYMOUS } from '../../shared/contracts/sign-in.js';
import type { Unit } from '../engine/step.js';
import type { Endpoint } from './prober.js';
import { http, webServerOf } from './services/http.js';
import type { Match } from './services/registry.js';

/** Recognises a web server by its choice of HTTP/2 in the handshake. No other service is sent a request. */
export async function recogniseHttp2(endpoint: Endpoint, unit: Unit): Promise<Match | undefined> {
  const { gate, signal } = unit;
  const { host, port } = endpoint;
  let match: Match | undefined;
  try {
    const isHttp2 = await gate.withSocket(
      endpoint,
      async (socket) =>
        negotiated(await secure(socket.handOver(), host, gate.timeoutMs, signal, { alpn: ['h2'] }), 'h2'),
      signal,
    );
    if (!isHttp2) return undefined;
    match = { service: http, recognition: { banner: 'HTTP/2' } };
    const url = new URL(originOf('https', host, port));
    const response = await unit.http.send({ url, as: ANONYMOUS }, { wantsBody: () => false });
    match.recognition = webServerOf(headerValue(response, 'server'), `HTTP/2 ${response.status}`);
  } catch (error) {
    if (!(error instanceof NetError || error instanceof RefusedError)) throw error;
  }
  return match;
}
