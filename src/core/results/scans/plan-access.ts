import { X509Certificate } from 'node:crypto';
import { createSecureContext } from 'node:tls';
import { findChromium } from '../../platform/net/browser/find-chromium.js';
import { parseProxy } from '../../platform/net/proxy.js';
import { formatTarget, parseTarget, type Target } from '../../platform/net/target.js';
import type { Plan } from '../../scanner/engine/plan.js';
import { pemCertificatesIn } from '../../scanner/steps/ssl-analysis/trust.js';
import type { ScanRequest } from '../../shared/contracts/request.js';
import { ParapetError } from '../../shared/support/errors.js';

type Access = Pick<Plan, 'login' | 'proxy' | 'clientCertificate' | 'authorities' | 'browser'>;

/** Checks how a scan is to reach its application: sign-in, proxy, certificates and browser. */
export function planAccess(request: ScanRequest, targets: readonly Target[]): Access {
  const { login, proxy, client_certificate: clientCertificate, ca } = request;
  if (clientCertificate)
    assertReadable('The client certificate and its key', () => createSecureContext(clientCertificate));
  if (ca !== undefined)
    assertReadable('The CA file', () => new X509Certificate(pemCertificatesIn(ca)[0] ?? ''));
  return {
    login: login ? { ...login, url: loginUrlOf(login.url, targets) } : null,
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

/** A path alone is taken to lie at the first target. */
function loginUrlOf(text: string, targets: readonly Target[]): string {
  const [first] = targets;
  if (text.startsWith('/') && first?.kind === 'url' && first.scheme)
    return new URL(text, formatTarget(first)).href;
  const target = /^https?:\/\//i.test(text) ? parseTarget(text) : undefined;
  if (!target) throw new ParapetError('--login-url must start with http:// or https://.');
  return formatTarget(target);
}

function assertReadable(what: string, read: () => unknown): void {
  try {
    read();
  } catch {
    throw new ParapetError(`${what} cannot be read. Use PEM, and a key without a passphrase.`);
  }
}
