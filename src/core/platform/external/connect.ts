import type { Socket } from 'node:net';
import { connect as connectTls } from 'node:tls';
import { onAbort } from '../../shared/support/abort.js';
import { messageOf } from '../../shared/support/errors.js';
import { isAddress } from '../net/address.js';
import type { Resolve } from '../net/dns.js';
import { NetError, toNetError } from '../net/errors.js';
import type { Destination } from '../net/host.js';
import { dial } from '../net/tcp.js';

const CONNECT_TIMEOUT_MS = 10_000;
const ADDRESSES_TRIED = 4;

/** A failure that a retry would not fix. */
export class FinalError extends Error {
  override name = 'FinalError';
}

interface Route {
  resolve: Resolve;
  deny(address: string): string | undefined;
  /** In PEM: the only certificate authority to trust, in place of the default ones. */
  authority?: string;
  signal: AbortSignal;
}

/** Resolves the name once, checks its addresses against the policy, and connects to a checked one. */
export async function connectTo(
  { scheme, host, port }: Destination,
  { resolve, deny, authority, signal }: Route,
): Promise<Socket> {
  const addresses = await resolve(host, signal);
  const permitted = addresses.filter((address) => deny(address) === undefined);
  if (permitted.length === 0) throw new FinalError(addresses.map(deny)[0] ?? `${host} has no address`);

  let firstFailure: unknown;
  for (const address of permitted.slice(0, ADDRESSES_TRIED)) {
    try {
      const socket = await dial(address, port, CONNECT_TIMEOUT_MS, signal);
      return scheme === 'https' ? await secureVerified(socket, host, authority, signal) : socket;
    } catch (error) {
      if (!(error instanceof NetError)) throw error;
      firstFailure ??= error;
    }
  }
  throw firstFailure;
}

/** Unlike a target, a service receives credentials, so its certificate must be valid for its name. */
function secureVerified(
  socket: Socket,
  host: string,
  ca: string | undefined,
  signal: AbortSignal,
): Promise<Socket> {
  return new Promise((resolve, reject) => {
    const servername = isAddress(host) ? undefined : host;
    const secured = connectTls({ socket, host, servername, ca, rejectUnauthorized: true });
    const stopListening = onAbort(signal, () => secured.destroy(signal.reason));
    secured.on('error', (error) => {
      stopListening();
      if (!secured.authorizationError) return reject(toNetError(error));
      const advice = ca
        ? 'check the CA certificate that was given for it'
        : 'name a private authority in NODE_EXTRA_CA_CERTS';
      reject(new FinalError(`Its certificate is not trusted (${messageOf(error)}); ${advice}`));
    });
    secured.once('secureConnect', () => {
      stopListening();
      resolve(secured);
    });
  });
}
