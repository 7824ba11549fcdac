import { X509Certificate } from 'node:crypto';
import { type Header, isCredential } from '../../platform/net/credentials.js';
import { JSON_WEB_TOKEN } from '../../shared/redaction/redact.js';
import { truncate } from '../../shared/support/text.js';
import type { Plan } from './plan.js';

/** The stored identity of a scan that is not signed in. */
export const ANONYMOUS = 'nobody';

const LOOKS_LIKE_KEY = /^(?=.*\d|.*[a-z].*[A-Z])[\w+/=-]{16,}$/;

/**
 * Who a scan is signed in as, in words that hold no secret and stay the same when a token is renewed.
 * An opaque token does not say whose it is, so only its header's name counts.
 */
export function identityOf({ login, headerGrants, clientCertificate }: Plan): string {
  const headers = headerGrants.flatMap((grant) => grant.headers).filter(isCredential);
  const parts = [
    ...(login ? [`user ${login.user}`] : []),
    ...headers.map(bearerOf),
    ...(clientCertificate ? [`certificate ${new X509Certificate(clientCertificate.cert).subject}`] : []),
  ];
  return [...new Set(parts)].sort().join(' and ') || ANONYMOUS;
}

function bearerOf({ name, value }: Header): string {
  if (/^basic /i.test(value)) {
    const [user, password] = Buffer.from(value.slice(6), 'base64').toString().split(':');
    // With no password, or a key in its place as in `KEY:X`, the name is the secret.
    if (password && !LOOKS_LIKE_KEY.test(user ?? '')) return `user ${user}`;
  }
  const subject = subjectOfToken(value);
  return subject === undefined ? `the holder of the ${name.toLowerCase()} header` : `user ${subject}`;
}

function subjectOfToken(text: string): string | undefined {
  const [token] = text.matchAll(JSON_WEB_TOKEN);
  try {
    const { sub } = JSON.parse(Buffer.from(token?.[2] ?? '', 'base64url').toString());
    return ['string', 'number'].includes(typeof sub) ? truncate(String(sub), 100) : undefined;
  } catch {
    return undefined;
  }
}
