import { createHash, randomBytes } from 'node:crypto';

/** The prefix tells a person, or a scanner for leaked credentials, which kind of secret it is. */
export const PREFIXES = {
  access: 'ppa_',
  refresh: 'ppr_',
  token: 'ppt_',
  link: 'ppl_',
  enrolment: 'ppe_',
  connector: 'ppc_',
  invitation: 'ppi_',
  sso: 'pps_',
} as const;

export function newSecret(kind: keyof typeof PREFIXES): string {
  return PREFIXES[kind] + randomBytes(32).toString('base64url');
}

/** A fast hash is enough for a random secret. */
export function hashOf(secret: string): string {
  return createHash('sha256').update(secret).digest('base64url');
}
