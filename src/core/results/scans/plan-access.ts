import { X509Certificate } from 'node:crypto';
import { createSecureContext } from 'node:tls';
import { findChromium } from '../../platform/net/browser/find-chromium.js';
import { parseProxy } from '../../platform/net/proxy.js';
import type { Target } from '../../platform/net/target.js';
import type { Plan } from '../../scanner/engine/plan.js';
import { pemCertificatesIn } from '../../scanner/steps/ssl-analysis/trust.js';
import type { ScanRequest } from '../../shared/contracts/request.js';
import { ParapetError } from '../../shared/support/errors.js';
import { planIdentities } from './plan-identities.js';

type Access = Pick<Plan, 'identities' | 'proxy' | 'clientCertificate' | 'authorities' | 'browser'>;

/** Checks how a scan is to reach its application: sign-in, proxy, certificates and browser. */
export async function planAccess(request: ScanRequest, targets: readonly Target[]): Promise<Access> {
  const { proxy, client_certificate: clientCertificate, ca } = request;
  if (clientCertificate)
    assertReadable('The client certificate and its key', () => createSecureContext(clientCertificate));
  if (ca !== undefined)
    assertReadable('The CA file', () => new X509Certificate(pemCertificatesIn(ca)[0] ?? ''));
  return {
    identities: await planIdentities(request, targets),
    proxy: proxy === undefined ? null : parseProxy(proxy),
    clientCertificate: clientCertificate ?? null,
    authorities: ca ?? null,
    browser: request.browser === false ? 'off' : ownBrowser(),
  };
}

export function ownBrowser(): { path: string } | null {
  const path = findChromium();
  return path === undefined ? null : { path };
}

function assertReadable(what: string, read: () => unknown): void {
  try {
    read();
  } catch {
    throw new ParapetError(`${what} cannot be read. Use PEM, and a key without a passphrase.`);
  }
}
