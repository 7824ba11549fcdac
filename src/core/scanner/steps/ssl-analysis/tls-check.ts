import { isAddress } from '../../../platform/net/address.js';
import { formatEndpoint } from '../../../platform/net/host.js';
import type { Evidence, Severity } from '../../../shared/contracts/finding.js';
import type { Certificate, Grade, TlsEndpoint } from '../../../shared/contracts/tls.js';
import { shellQuote } from '../../../shared/support/text.js';
import type { Check, Detection } from '../../engine/check.js';
import type { TlsPlace } from './handshaker.js';

export interface TlsFacts extends Omit<TlsEndpoint, 'grade' | 'grade_reasons'> {
  at: Date;
  /** False when the list of versions and suites may have holes, so that absence proves nothing. */
  isComplete: boolean;
}

/** The best grade that a weakness leaves possible, or `distrust` for a certificate that proves no identity. */
export type Grading = Grade | 'distrust';

export interface TlsDetection extends Detection {
  grading: Grading;
}

export interface TlsCheck extends Check<TlsFacts> {
  judge(facts: TlsFacts): TlsDetection[];
}

export interface Weakness {
  summary: string;
  grading: Grading;
  severity?: Severity;
  parameter?: string;
  exchange: Evidence['exchanges'][number];
  /** What `openssl s_client` needs to show it; null where OpenSSL cannot. */
  options: string | null;
}

export function detection(facts: TlsPlace, { summary, exchange, options, ...rest }: Weakness): TlsDetection {
  const command = options === null ? null : opensslCommand(facts, options);
  return { ...rest, location: formatEndpoint(facts), evidence: { summary, exchanges: [exchange], command } };
}

export function opensslCommand(place: TlsPlace, options: string): string {
  const name = isAddress(place.host) ? '' : `-servername ${shellQuote(place.host)}`;
  const starttls = place.starttls ? `-starttls ${place.starttls.replace('postgresql', 'postgres')}` : '';
  return [
    'openssl s_client -connect',
    shellQuote(formatEndpoint(place)),
    name,
    starttls,
    options,
    '</dev/null',
  ]
    .filter(Boolean)
    .join(' ');
}

/** Judges each of the server's certificates. */
export function judgeCertificates(
  facts: TlsFacts,
  judge: (certificate: Certificate) => Pick<Weakness, 'summary' | 'grading' | 'severity'> | undefined,
): TlsDetection[] {
  return [facts.certificate, ...facts.other_certificates].flatMap((certificate) => {
    const weakness = certificate && judge(certificate);
    if (!weakness) return [];
    const exchange = { request: 'ClientHello', response: describe(certificate) };
    return [detection(facts, { ...weakness, exchange, options: '-showcerts' })];
  });
}

function describe(certificate: Certificate): string {
  return [
    `Subject: ${certificate.subject}`,
    `Issuer: ${certificate.issuer}`,
    `Valid: ${certificate.not_before} to ${certificate.not_after}`,
    `Key: ${certificate.key_type} ${certificate.key_bits ?? ''}`.trim(),
    `Signature: ${certificate.signature_algorithm}`,
    `SHA-256: ${certificate.sha256}`,
  ].join('\n');
}
