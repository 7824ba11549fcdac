import { X509Certificate } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { rootCertificates } from 'node:tls';

export const SELF_SIGNED = 'it is self-signed';

let bundledRoots: X509Certificate[] | undefined;
const extraRootsByFile = new Map<string, X509Certificate[]>();

/** Why a certificate does not lead to a trusted root, or null if it does. Its own dates are judged apart. */
export function trustProblemOf(
  leaf: X509Certificate,
  sent: readonly X509Certificate[],
  now: Date,
  authorities: string | null,
): string | null {
  const extra = [
    ...extraRoots(),
    ...pemCertificatesIn(authorities ?? '').map((pem) => new X509Certificate(pem)),
  ];
  if (extra.some((root) => root.raw.equals(leaf.raw))) return null;
  if (isSelfSigned(leaf)) return SELF_SIGNED;
  bundledRoots ??= rootCertificates.map((pem) => new X509Certificate(pem));
  const roots = [...extra, ...bundledRoots];

  // Servers send chains out of order and with spares, so every issuer is tried, once.
  const unvisited = new Set(sent);
  const problemAbove = (certificate: X509Certificate): string | null => {
    if (roots.some((root) => isCurrent(root, now) && hasIssued(root, certificate))) return null;
    const issuers = [...unvisited].filter((candidate) => hasIssued(candidate, certificate));
    for (const issuer of issuers) unvisited.delete(issuer);

    const problems = issuers.map((issuer) => {
      if (!isCurrent(issuer, now))
        return `its issuer "${nameOf(issuer.subject)}" has expired or is not valid yet`;
      if (!issuer.ca) return `its issuer "${nameOf(issuer.subject)}" is not a certificate authority`;
      return isSelfSigned(issuer)
        ? `its root "${nameOf(issuer.subject)}" is not trusted`
        : problemAbove(issuer);
    });
    if (problems.includes(null)) return null;
    return problems[0] ?? `its issuer "${nameOf(certificate.issuer)}" was not sent and is not a trusted root`;
  };
  return problemAbove(leaf);
}

export function isSelfSigned(certificate: X509Certificate): boolean {
  return certificate.subject === certificate.issuer && isSignedBy(certificate, certificate);
}

/** A distinguished name on one line. */
export function nameOf(name: string | undefined): string {
  return (name ?? '').split('\n').join(', ');
}

function hasIssued(issuer: X509Certificate, certificate: X509Certificate): boolean {
  return certificate.checkIssued(issuer) && isSignedBy(certificate, issuer);
}

function isSignedBy(certificate: X509Certificate, issuer: X509Certificate): boolean {
  try {
    return certificate.verify(issuer.publicKey);
  } catch {
    return false;
  }
}

function isCurrent({ validFrom, validTo }: X509Certificate, now: Date): boolean {
  return new Date(validFrom) <= now && now <= new Date(validTo);
}

/** A private authority is trusted as in any Node program. */
function extraRoots(): X509Certificate[] {
  const file = process.env.NODE_EXTRA_CA_CERTS;
  if (!file) return [];
  const roots = extraRootsByFile.get(file) ?? readRoots(file);
  extraRootsByFile.set(file, roots);
  return roots;
}

function readRoots(file: string): X509Certificate[] {
  try {
    return pemCertificatesIn(readFileSync(file, 'utf8')).map((pem) => new X509Certificate(pem));
  } catch {
    // Node itself has warned of it.
    return [];
  }
}

export function pemCertificatesIn(text: string): string[] {
  return text.match(/-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g) ?? [];
}
