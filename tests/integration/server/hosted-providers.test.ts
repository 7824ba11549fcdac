import { expect, test } from 'vitest';
import { accountOf } from '../../../src/core/access/sso/identities.js';
import { redeemAuthorization } from '../../../src/core/access/sso/oidc.js';
import { hostedProvider, type Vendor } from '../../labs/oidc.js';
import { installation } from '../../support/server.js';

const { db, store, folder } = await installation();

/** The address of the account that a first sign-in at such a provider makes. */
async function signUp(vendor: Partial<Vendor>): Promise<string | null> {
  const { settings } = await hostedProvider({ accepts: () => true, token: {}, ...vendor });
  await folder.call('saveServerSso', { ...settings, creates_accounts: true });
  const provider = await db.selectFrom('sso_providers').selectAll().executeTakeFirstOrThrow();
  const checks = { state: 'state', nonce: 'code', verifier: 'v'.repeat(43) };
  const answer = new URL('http://127.0.0.1/sso/server?state=state&code=code');
  return (await accountOf(db, provider, await redeemAuthorization(store, provider, answer, checks), ''))
    .email;
}

const verified = (email: string) => ({ email, email_verified: true });

test('Google offers HTTP Basic, and takes only the form', async () => {
  const vendor = { accepts: (method: string) => method === 'post', token: verified('google@corp.test') };
  expect(await signUp(vendor)).toBe('google@corp.test');
});

test('a provider that holds the client to HTTP Basic still works, and one that takes neither says so', async () => {
  const token = verified('basic@corp.test');
  expect(await signUp({ accepts: (method) => method === 'basic', token })).toBe('basic@corp.test');
  await expect(signUp({ accepts: () => false, token })).rejects.toThrow('invalid_client');
});

test('Okta says only at userinfo that the address is verified', async () => {
  const email = 'okta@corp.test';
  expect(await signUp({ token: { email }, userinfo: verified(email) })).toBe(email);
});

test('Entra ID says it with xms_edov', async () => {
  const email = 'entra@corp.test';
  expect(await signUp({ token: { email, xms_edov: true }, userinfo: { email } })).toBe(email);
});

const email = 'doubtful@corp.test';
test.for<[string, Partial<Vendor>]>([
  ['nothing says so', { token: { email }, userinfo: { email } }],
  ['userinfo is down', { token: { email } }],
  ['the domain is not verified', { token: { email, xms_edov: false }, userinfo: { email } }],
  ['the token denies it', { token: { email, email_verified: 'false' }, userinfo: verified(email) }],
  ['userinfo names no address', { token: { email }, userinfo: { email_verified: true } }],
  ['userinfo is of another subject', { token: { email }, userinfo: { ...verified(email), sub: 'other' } }],
])('an address is not verified where %s', async ([, vendor]) => {
  await expect(signUp(vendor)).rejects.toThrow('gave no verified e-mail address');
});

test('a verified address alone never leads to an existing account', async () => {
  await folder.call('createUser', { email: 'taken@corp.test' });
  await expect(signUp({ token: { email: 'taken@corp.test', xms_edov: true } })).rejects.toThrow(
    'an address alone does not link it',
  );
});
