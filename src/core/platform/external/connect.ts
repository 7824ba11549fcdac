import type { Socket } from 'node:net';
import { connect as connectTls, type TLSSocket } from 'node:tls';
import { onAbort } from '../../shared/support/abort.js';
import { isAddress } from '../net/address.js';
import type { Resolve } from '../net/dns.js';
import { NetError, toNetError } from '../net/errors.js';
import type { Destination } from '../net/host.js';
import { connectThrough, type HttpProxy } from '../net/proxy.js';
import { dial } from '../net/tcp.js';
import { FinalError } from './errors.js';
import { denyConnection, denyThroughProxy, type ExternalPolicy } from './policy.js';
import { hasProxy, proxyFor } from './proxy.js';

const CONNECT_TIMEOUT_MS = 10_000;
/** Where only the proxy can look up outside names, a look-up of our own may hang. */
const LOOKUP_BESIDE_PROXY_MS = 3000;
const ADDRESSES_TRIED = 4;

/** Which certificates a service may have, in place of those that the default authorities issue for its name. */
export interface Trust {
  /** In PEM. */
  authority?: string;
  /** SHA-256 fingerprints, as `fingerprintsIn` gives them. Undefined for a service that has no such setting. */
  pins?: readonly string[];
}

interface Route extends Trust {
  resolve: Resolve;
  policy: ExternalPolicy;
  /** A secret is to be sent without TLS. */
  exposesCredentials: boolean;
  signal: AbortSignal;
}

/** Reads fingerprints as tools print them, with or without colons. Undefined if the text holds anything else. */
export function fingerprintsIn(text: string): string[] | undefined {
  const plain = text
    .replace(/sha-?256(?: fingerprint)?\s*[=:]?/gi, ' ')
    .replace(/(?<=\b[\da-f]{2})[: ](?=[\da-f]{2}\b)/gi, '');
  const words = plain
    .toUpperCase()
    .split(/[\s,;]+/)
    .filter(Boolean);
  const isValid = words.every((word) => /^(?:[\dA-F]{64})+$/.test(word));
  return isValid ? (words.join('').match(/.{64}/g) ?? []) : undefined;
}

/** A connection for HTTP: through the environment's proxy where that applies, and otherwise a direct one. */
export async function connectForHttp(
  destination: Destination,
  route: Route,
): Promise<{ socket: Socket; proxy?: HttpProxy }> {
  const { resolve, policy, exposesCredentials, signal } = route;
  // Both of these reach only private addresses, and the proxy may be neither private nor meant to see the secret.
  const mayUseProxy = hasProxy(destination) && !policy.isOffline && !exposesCredentials;
  const addresses = mayUseProxy ? await knownAddresses(destination.host, route) : [];
  const proxy = mayUseProxy ? proxyFor(destination, addresses) : undefined;
  if (!proxy) return { socket: await connectTo(destination, route) };

  const denial = denyThroughProxy(destination, addresses, policy);
  if (denial) throw new FinalError(denial);
  const socket = await connectThrough(proxy, destination, { resolve, timeoutMs: CONNECT_TIMEOUT_MS, signal });
  return destination.scheme === 'https'
    ? { socket: await secureVerified(socket, destination.host, route) }
    : { socket, proxy };
}

function knownAddresses(host: string, { resolve, signal }: Route): Promise<string[]> {
  return resolve(host, AbortSignal.any([signal, AbortSignal.timeout(LOOKUP_BESIDE_PROXY_MS)])).catch(
    () => [],
  );
}

/** Resolves the name once, checks its addresses against the policy, and connects to a checked one. */
export async function connectTo(destination: Destination, route: Route): Promise<Socket> {
  const { scheme, host, port } = destination;
  const { resolve, policy, exposesCredentials, signal } = route;
  const deny = (address: string): string | undefined =>
    denyConnection(destination, address, policy, exposesCredentials);
  const addresses = await resolve(host, signal);
  const permitted = addresses.filter((address) => deny(address) === undefined);
  if (permitted.length === 0) throw new FinalError(addresses.map(deny)[0] ?? `${host} has no address`);

  let firstFailure: unknown;
  for (const address of permitted.slice(0, ADDRESSES_TRIED)) {
    try {
      const socket = await dial(address, port, CONNECT_TIMEOUT_MS, signal);
      return scheme === 'https' ? await secureVerified(socket, host, route) : socket;
    } catch (error) {
      if (!(error instanceof NetError)) throw error;
      firstFailure ??= error;
    }
  }
  throw firstFailure;
}

/** Unlike a target, a service receives credentials, so its certificate must be trusted before anything is sent. */
function secureVerified(socket: Socket, host: string, route: Route): Promise<Socket> {
  return new Promise((resolve, reject) => {
    const servername = isAddress(host) ? undefined : host;
    // Node still verifies it. The verdict is read below, where a pin may overrule it.
    const secured = connectTls({ socket, host, servername, ca: route.authority, rejectUnauthorized: false });
    const stopListening = onAbort(route.signal, () => secured.destroy(route.signal.reason));
    secured.on('error', (error) => {
      stopListening();
      reject(toNetError(error));
    });
    secured.once('secureConnect', () => {
      stopListening();
      const doubt = distrustOf(secured, route);
      if (doubt === undefined) return resolve(secured);
      secured.destroy();
      reject(new FinalError(`Its certificate is not trusted ${doubt}`));
    });
  });
}

function distrustOf(socket: TLSSocket, { authority, pins }: Trust): string | undefined {
  const fingerprint = socket.getPeerX509Certificate()?.fingerprint256 ?? 'missing';
  if (pins?.length) {
    const isPinned = pins.includes(fingerprint.replaceAll(':', ''));
    return isPinned ? undefined : `(its SHA-256 fingerprint ${fingerprint} is not the pinned one)`;
  }
  if (socket.authorized) return undefined;
  const advice = authority
    ? 'check the CA certificate that was given for it'
    : 'name a private authority in NODE_EXTRA_CA_CERTS';
  const pinning = pins ? `, or verify and pin its SHA-256 fingerprint, ${fingerprint}` : '';
  return `(${socket.authorizationError}); ${advice}${pinning}`;
}
