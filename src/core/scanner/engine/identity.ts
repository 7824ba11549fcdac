import { X509Certificate } from 'node:crypto';
import { type Header, type HeaderGrant, isCredential, without } from '../../platform/net/credentials.js';
import { ANONYMOUS } from '../../shared/contracts/sign-in.js';
import { parseJson } from '../../shared/readers/parse-json.js';
import { JSON_WEB_TOKEN } from '../../shared/redaction/redact.js';
import { truncate } from '../../shared/support/text.js';
import type { Plan, PlannedIdentity } from './plan.js';

const LOOKS_LIKE_KEY = /^(?=.*\d|.*[a-z].*[A-Z])[\w+/=-]{16,}$/;

/** The headers that an identity sends, each with its targets. */
export function grantsFor({ headerGrants, targets }: Plan, identity?: PlannedIdentity): HeaderGrant[] {
  const own = identity?.headers ?? [];
  const shared = headerGrants.map((grant) => ({ ...grant, headers: without(grant.headers, own) }));
  return own.length > 0 ? [...shared, { targets, headers: own }] : shared;
}

/**
 * Who an identity is signed in as, in words that hold no secret and stay the same when a token is renewed or the
 * identity renamed. An opaque token does not say whose it is, so only its header's name counts.
 */
export function identityOf(plan: Plan, identity: PlannedIdentity | undefined = plan.identities[0]): string {
  const { clientCertificate } = plan;
  const login = identity?.login;
  const headers = grantsFor(plan, identity)
    .flatMap((grant) => grant.headers)
    .filter(isCredential);
  const parts = [
    ...(login ? [login.user ? `user ${login.user}` : 'the holder of the password'] : []),
    ...(identity?.storageState ? [holderOf(identity.storageState)] : []),
    ...(identity?.oauth2 ? [`client ${identity.oauth2.client_id}`] : []),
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

function holderOf(state: NonNullable<PlannedIdentity['storageState']>): string {
  const subject = subjectOfToken(JSON.stringify([state.origins, state.cookies]));
  return subject === undefined ? 'the holder of a saved session' : `user ${subject}`;
}

function subjectOfToken(text: string): string | undefined {
  const { sub } = claimsOf(text);
  return ['string', 'number'].includes(typeof sub) ? truncate(String(sub), 100) : undefined;
}

/** What the first JSON Web Token in a text says. Nothing of it is verified. */
export function claimsOf(text: string): Record<string, unknown> {
  const [token] = text.matchAll(JSON_WEB_TOKEN);
  const claims = parseJson(Buffer.from(token?.[2] ?? '', 'base64url').toString());
  return typeof claims === 'object' && !Array.isArray(claims) ? (claims ?? {}) : {};
}
