import { X509Certificate } from 'node:crypto';
import { isAddress } from '../../../platform/net/address.js';
import type { Certificate, CertificateSummary } from '../../../shared/contracts/tls.js';
import { truncate } from '../../../shared/support/text.js';
import { signatureAlgorithmOf } from './signature-algorithm.js';
import { isSelfSigned, nameOf, trustProblemOf } from './trust.js';

const MAX_CHAIN_LENGTH = 10;
const MAX_NAMES = 500;

/** Describes a chain as a server sent it. Undefined if the server's own certificate cannot be read. */
export function describeChain(
  chain: readonly Buffer[],
  host: string,
  now: Date,
  authorities: string | null,
): Certificate | undefined {
  const [leaf, ...rest] = chain.slice(0, MAX_CHAIN_LENGTH).map(parse);
  if (!leaf) return undefined;
  const issuers = rest.filter((issuer) => issuer !== undefined);
  const problem = trustProblemOf(leaf, issuers, now, authorities);
  const matched = isAddress(host) ? leaf.checkIP(host) : leaf.checkHost(host, { partialWildcards: false });
  return {
    ...summarise(leaf),
    name_matches: matched !== undefined,
    trusted: problem === null,
    trust_problem: problem && truncate(problem, 400),
    chain: issuers.map(summarise),
  };
}

function parse(der: Buffer): X509Certificate | undefined {
  try {
    const certificate = new X509Certificate(der);
    return Number.isNaN(Date.parse(certificate.validFrom) + Date.parse(certificate.validTo))
      ? undefined
      : certificate;
  } catch {
    return undefined;
  }
}

function summarise(certificate: X509Certificate): CertificateSummary {
  return {
    subject: truncate(nameOf(certificate.subject), 300),
    issuer: truncate(nameOf(certificate.issuer), 300),
    names: namesOf(certificate),
    serial: certificate.serialNumber,
    not_before: new Date(certificate.validFrom).toISOString(),
    not_after: new Date(certificate.validTo).toISOString(),
    ...keyOf(certificate),
    signature_algorithm: signatureAlgorithmOf(certificate.raw),
    sha256: certificate.fingerprint256.replaceAll(':', '').toLowerCase(),
    self_signed: isSelfSigned(certificate),
  };
}

/** Its alternative names, or failing those its common name. Node escapes any comma within a name. */
function namesOf({ subjectAltName, subject }: X509Certificate): string[] {
  const alternatives = (subjectAltName ?? '')
    .split(', ')
    .flatMap((entry) => /^(?:DNS|IP Address):(.*)/s.exec(entry)?.[1] ?? []);
  const names = alternatives.length > 0 ? alternatives : (/^CN=(.*)$/m.exec(subject ?? '')?.slice(1) ?? []);
  return names.slice(0, MAX_NAMES).map((name) => truncate(name, 255));
}

function keyOf(certificate: X509Certificate): Pick<CertificateSummary, 'key_type' | 'key_bits'> {
  try {
    const { asymmetricKeyType: type = 'unknown', asymmetricKeyDetails } = certificate.publicKey;
    const edwardsBits = { ed25519: 256, ed448: 456 }[type as string];
    const bits = asymmetricKeyDetails?.modulusLength ?? edwardsBits ?? certificate.toLegacyObject().bits;
    return { key_type: edwardsBits ? type.replace('e', 'E') : type.toUpperCase(), key_bits: bits ?? null };
  } catch {
    return { key_type: 'unknown', key_bits: null };
  }
}
