import * as z from 'zod';
import { DAY_MS } from '../catalogue/units.js';
import { portSchema, timestampSchema } from './common.js';

/** Oldest first. */
export const TLS_VERSIONS = ['SSLv2', 'SSLv3', 'TLSv1.0', 'TLSv1.1', 'TLSv1.2', 'TLSv1.3'] as const;
export const tlsVersionSchema = z.enum(TLS_VERSIONS);
export type TlsVersion = z.infer<typeof tlsVersionSchema>;

export const starttlsProtocolSchema = z.enum(['smtp', 'imap', 'pop3', 'ftp', 'postgresql']);
export type StarttlsProtocol = z.infer<typeof starttlsProtocolSchema>;

export const tlsProtocolSchema = z.object({
  version: tlsVersionSchema,
  /** IANA names, the server's favourite first where it has an order. */
  ciphers: z.array(z.string()),
  /** The same suites by number, such as `0xC02F`. */
  cipher_ids: z.array(z.string()),
  /** Whether the server's order wins over the client's; null where there is nothing to choose. */
  server_order: z.boolean().nullable(),
});
export type TlsProtocol = z.infer<typeof tlsProtocolSchema>;

export const certificateSummarySchema = z.object({
  subject: z.string(),
  issuer: z.string(),
  names: z.array(z.string()),
  serial: z.string(),
  not_before: timestampSchema,
  not_after: timestampSchema,
  key_type: z.string(),
  key_bits: z.int().nullable(),
  signature_algorithm: z.string(),
  sha256: z.string(),
  self_signed: z.boolean(),
});
export type CertificateSummary = z.infer<typeof certificateSummarySchema>;

const MAX_RENEWAL_WINDOW_MS = 30 * DAY_MS;

/** How long before its end a certificate is due. Short-lived ones are renewed with a third of their life left. */
export function renewalWindowMs({
  not_before,
  not_after,
}: Pick<CertificateSummary, 'not_before' | 'not_after'>): number {
  return Math.min(MAX_RENEWAL_WINDOW_MS, (Date.parse(not_after) - Date.parse(not_before)) / 3);
}

export const certificateSchema = certificateSummarySchema.extend({
  name_matches: z.boolean(),
  trusted: z.boolean(),
  /** Why the chain does not lead to a trusted root. */
  trust_problem: z.string().nullable(),
  /** The issuers that the server sent, from the nearest up. */
  chain: z.array(certificateSummarySchema),
});
export type Certificate = z.infer<typeof certificateSchema>;

/** Best first. */
export const GRADES = ['A', 'B', 'C', 'D', 'F'] as const;
export const gradeSchema = z.enum(GRADES);
export type Grade = z.infer<typeof gradeSchema>;

export const tlsEndpointSchema = z.object({
  host: z.string(),
  port: portSchema,
  starttls: starttlsProtocolSchema.nullable(),
  protocols: z.array(tlsProtocolSchema),
  certificate: certificateSchema.nullable(),
  /** Served to other clients, as when a server holds both an RSA and an ECDSA key. */
  other_certificates: z.array(certificateSchema),
  /** The smallest finite-field Diffie-Hellman group seen. */
  dh_bits: z.int().nullable(),
  /** Null when the analysis could not be finished. */
  grade: gradeSchema.nullable(),
  grade_reasons: z.array(z.string()),
});
export type TlsEndpoint = z.infer<typeof tlsEndpointSchema>;
