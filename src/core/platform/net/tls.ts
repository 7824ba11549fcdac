import { constants } from 'node:crypto';
import type { Socket } from 'node:net';
import { connect, createSecureContext, type SecureContext, TLSSocket } from 'node:tls';
import { onAbort, startDeadline } from '../../shared/support/abort.js';
import { isAddress } from './address.js';
import { NetError, toNetError } from './errors.js';

export interface ClientCertificate {
  cert: string;
  key: string;
}

interface TlsOffer {
  certificate?: ClientCertificate;
  alpn?: Alpn[];
}

/** The names of HTTP's versions in a TLS handshake. */
export type Alpn = 'h2' | 'http/1.1';

export const EITHER_HTTP: Alpn[] = ['h2', 'http/1.1'];

export function negotiated(socket: Socket, alpn: Alpn): boolean {
  return socket instanceof TLSSocket && socket.alpnProtocol === alpn;
}

const NO_CERTIFICATE = {};
const contexts = new WeakMap<object, SecureContext>();

/** Accepts any server that OpenSSL can still talk to: judging it is the TLS analysis's job. */
function context(certificate: ClientCertificate | typeof NO_CERTIFICATE = NO_CERTIFICATE): SecureContext {
  const made =
    contexts.get(certificate) ??
    createSecureContext({
      ...certificate,
      // With no roots to add, the peer's chain stays as the server sent it.
      ca: [],
      minVersion: 'TLSv1',
      ciphers: 'ALL:COMPLEMENTOFALL:@SECLEVEL=0',
      secureOptions: constants.SSL_OP_LEGACY_SERVER_CONNECT,
    });
  contexts.set(certificate, made);
  return made;
}

/** Runs a TLS handshake over an open connection, which is closed if the handshake fails. */
export function secure(
  socket: Socket,
  host: string,
  timeoutMs: number,
  signal: AbortSignal,
  { certificate, alpn }: TlsOffer = {},
): Promise<TLSSocket> {
  return new Promise((resolve, reject) => {
    const servername = isAddress(host) ? undefined : host;
    const secured = connect({
      socket,
      servername,
      secureContext: context(certificate),
      rejectUnauthorized: false,
      ALPNProtocols: alpn,
    });
    const fail = (error: unknown): void => {
      cancelDeadline();
      stopListening();
      secured.destroy();
      reject(error);
    };
    const cancelDeadline = startDeadline(timeoutMs, () =>
      fail(new NetError('timeout', 'The TLS handshake timed out')),
    );
    const stopListening = onAbort(signal, () => fail(signal.reason));

    secured.on('error', (error) => fail(toNetError(error)));
    secured.once('close', () =>
      fail(new NetError('reset', 'The server closed the connection during the TLS handshake')),
    );
    secured.once('secureConnect', () => {
      cancelDeadline();
      stopListening();
      resolve(secured);
    });
  });
}
