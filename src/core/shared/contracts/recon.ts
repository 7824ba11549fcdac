import * as z from 'zod';
import { timestampSchema } from './common.js';

const texts = z.array(z.string());

export const dnsRecordSchema = z.object({
  name: z.string(),
  type: z.string(),
  ttl: z.int(),
  value: z.string(),
});
export type DnsRecord = z.infer<typeof dnsRecordSchema>;

/** A URL that a web archive has seen. It says nothing of what is there today. */
export const archivedUrlSchema = z.object({
  url: z.string(),
  source: z.string(),
  captured_at: timestampSchema.nullable(),
});
export type ArchivedUrl = z.infer<typeof archivedUrlSchema>;

/** What a domain publishes about its mail. Null where it has no such record. */
export const mailPolicySchema = z.object({
  domain: z.string(),
  /** Its MX hosts, the preferred one first. */
  servers: texts,
  spf: z.string().nullable(),
  /** The DNS look-ups that SPF takes, of the 10 that it may. */
  spf_lookups: z.int().nullable(),
  dmarc: z.string().nullable(),
  /** Under the usual selectors only: DNS cannot list them. */
  dkim: z.array(z.object({ selector: z.string(), algorithm: z.string(), bits: z.int() })),
  mta_sts: z.string().nullable(),
  tls_reporting: z.string().nullable(),
});
export type MailPolicy = z.infer<typeof mailPolicySchema>;

/** What a registry says of a domain or of an address's network. Any part may be withheld. */
export const registrationSchema = z.object({
  subject: z.string(),
  /** For an address: its network's name and range. */
  network: z.string().nullable(),
  registrar: z.string().nullable(),
  holder: z.string().nullable(),
  abuse_contact: z.string().nullable(),
  registered_at: timestampSchema.nullable(),
  expires_at: timestampSchema.nullable(),
  status: texts,
  name_servers: texts,
  /** The RDAP URL that it was read from. */
  source: z.string(),
});
export type Registration = z.infer<typeof registrationSchema>;

/** From a site's security.txt. */
export const securityContactSchema = z.object({
  url: z.string(),
  contacts: texts,
  expires_at: timestampSchema.nullable(),
});

export const RECON_OBSERVATIONS = [
  z.object({ kind: z.literal('dns_record'), data: dnsRecordSchema }),
  z.object({ kind: z.literal('archived_url'), data: archivedUrlSchema }),
  z.object({ kind: z.literal('mail_policy'), data: mailPolicySchema }),
  z.object({ kind: z.literal('registration'), data: registrationSchema }),
  z.object({ kind: z.literal('security_contact'), data: securityContactSchema }),
] as const;

/** The reconnaissance lists of a report. A report from an earlier release lacks them. */
export const RECON_LISTS = {
  dns_records: z.array(dnsRecordSchema).default([]),
  archived_urls: z.array(archivedUrlSchema).default([]),
  mail_policies: z.array(mailPolicySchema).default([]),
  registrations: z.array(registrationSchema).default([]),
  security_contacts: z.array(securityContactSchema).default([]),
};
