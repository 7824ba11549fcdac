import { type Database, fromNow, now } from '../../platform/store/sql.js';
import type { Store } from '../../platform/store/store.js';
import type { AttemptRow, ProviderRow } from '../../platform/store/team-tables.js';
import type { Grant } from '../../shared/contracts/account.js';
import { ParapetError } from '../../shared/support/errors.js';
import { type Actor, nameOfUser } from '../accounts/actor.js';
import { audit } from '../accounts/audit.js';
import { hashOf, newSecret } from '../accounts/secrets.js';
import { type ClientInfo, openSession } from '../accounts/sessions.js';
import { attempt, checkSecondFactor } from '../accounts/sign-in.js';
import { hasTwoFactor } from '../accounts/two-factor.js';
import { getUser } from '../accounts/users.js';
import { accountOf, assertMayAuthenticate, linkIdentity } from './identities.js';
import { type Claims, checksSchema, redeemAuthorization, requestAuthorization } from './oidc.js';
import { activeProvider, redirectUriOf } from './providers.js';

const ATTEMPT_MS = 600_000;

/** What the browser brings back from the identity provider. */
interface SsoCallback {
  provider: string;
  secret: string;
  query: string;
}

/**
 * Starts a sign-in or, for `linker`, the linking of an identity. The provider's response is valid only with the secret
 * that stays in the starting tab. A SameSite=Strict cookie would not be sent on the redirect back.
 */
export async function startAuthorization(
  store: Store,
  siteUrl: string,
  providerId: string,
  linker?: Actor,
): Promise<{ url: string; secret: string }> {
  const { db, vault } = store;
  const provider = await activeProvider(db, providerId);
  if (linker) await assertMayAuthenticate(db, provider, linker);
  const { url, checks } = await requestAuthorization(store, provider, redirectUriOf(siteUrl, provider.id));
  const secret = newSecret('sso');
  await db
    .insertInto('sso_attempts')
    .values({
      hash: hashOf(secret),
      provider_id: provider.id,
      stage: linker ? 'link' : 'sign_in',
      user_id: linker?.id,
      checks: vault.seal(JSON.stringify(checks)),
      expires_at: fromNow(ATTEMPT_MS),
    })
    .execute();
  return { url, secret };
}

export async function finishLink(
  store: Store,
  siteUrl: string,
  actor: Actor,
  arrival: SsoCallback,
): Promise<void> {
  const provider = await activeProvider(store.db, arrival.provider);
  const begun = await spendAttempt(store.db, arrival, 'link');
  if (begun.user_id !== actor.id) throw notBegunHere();
  const claims = await claimsOf(store, siteUrl, provider, begun, arrival);
  await store.db.transaction().execute(async (trx) => {
    await assertMayAuthenticate(trx, provider, actor);
    await linkIdentity(trx, actor, provider, claims);
  });
}

/** A missing or wrong second factor leaves the attempt open for another code. */
export async function finishSignIn(
  store: Store,
  siteUrl: string,
  arrival: SsoCallback & { code?: string },
  client: ClientInfo,
): Promise<Grant> {
  const { db } = store;
  const provider = await activeProvider(db, arrival.provider);
  const userId =
    (await identifiedUser(db, arrival)) ?? (await identifyUser(store, siteUrl, provider, arrival, client));
  const user = await getUser(db, userId);
  // The lockout applies only where there is a code to guess. Otherwise another person's wrong passwords would block
  // SSO.
  if (await hasTwoFactor(db, user.id))
    await attempt(store, nameOfUser(user), client.source, () => checkSecondFactor(store, user, arrival.code));
  return db.transaction().execute(async (trx) => {
    await spendAttempt(trx, arrival, 'code');
    await assertMayAuthenticate(trx, provider, user);
    return openSession(trx, user, client, `single sign-on at ${provider.issuer}`);
  });
}

/** Returns the id of the account that the provider's response identifies. */
async function identifyUser(
  store: Store,
  siteUrl: string,
  provider: ProviderRow,
  arrival: SsoCallback,
  { source }: ClientInfo,
): Promise<string> {
  const { db } = store;
  const begun = await spendAttempt(db, arrival, 'sign_in');
  let name = 'unknown';
  try {
    const claims = await claimsOf(store, siteUrl, provider, begun, arrival);
    name = `${claims.sub} at ${claims.iss}`;
    const user = await accountOf(db, provider, claims, source);
    await assertMayAuthenticate(db, provider, user);
    await db
      .insertInto('sso_attempts')
      .values({ ...begun, stage: 'code', user_id: user.id, expires_at: fromNow(ATTEMPT_MS) })
      .execute();
    return user.id;
  } catch (error) {
    if (error instanceof ParapetError)
      await audit(db, { name, source }, 'session.sign_in_failed', name, error.message);
    throw error;
  }
}

async function identifiedUser(db: Database, { provider, secret }: SsoCallback): Promise<string | undefined> {
  const waiting = await db
    .selectFrom('sso_attempts')
    .select('user_id')
    .where((eb) => eb.and({ hash: hashOf(secret), provider_id: provider, stage: 'code' }))
    .where('expires_at', '>', now())
    .executeTakeFirst();
  return waiting?.user_id ?? undefined;
}

function claimsOf(
  store: Store,
  siteUrl: string,
  provider: ProviderRow,
  begun: AttemptRow,
  { query }: SsoCallback,
): Promise<Claims> {
  const answer = new URL(redirectUriOf(siteUrl, provider.id));
  answer.search = query;
  return redeemAuthorization(
    store,
    provider,
    answer,
    checksSchema.parse(JSON.parse(store.vault.open(begun.checks))),
  );
}

async function spendAttempt(
  db: Database,
  { provider, secret }: SsoCallback,
  stage: AttemptRow['stage'],
): Promise<AttemptRow> {
  const begun = await db
    .deleteFrom('sso_attempts')
    .where((eb) => eb.and({ hash: hashOf(secret), provider_id: provider, stage }))
    .where('expires_at', '>', now())
    .returningAll()
    .executeTakeFirst();
  if (!begun) throw notBegunHere();
  return begun;
}

function notBegunHere(): ParapetError {
  return new ParapetError(
    'This sign-in has expired, was used already, or was begun in another browser. Start again.',
  );
}
