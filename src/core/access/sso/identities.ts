import type { UserRow } from '../../platform/store/account-tables.js';
import { type Database, now, storable } from '../../platform/store/sql.js';
import type { ProviderRow } from '../../platform/store/team-tables.js';
import { OWNER_ID } from '../../shared/catalogue/projects.js';
import type { ResponseOf } from '../../shared/contracts/api/index.js';
import { ForbiddenError, NotFoundError, ParapetError } from '../../shared/support/errors.js';
import { type Actor, nameOfUser } from '../accounts/actor.js';
import { audit } from '../accounts/audit.js';
import { getUser, insertUser } from '../accounts/users.js';
import { seatOf } from '../projects/team-seats.js';
import { membershipOf } from '../teams/membership.js';
import type { Claims } from './oidc.js';
import { activeProviders, describeProvider, domainsOf, SERVER_PROVIDER, signInUrlOf } from './providers.js';

type Account = Pick<UserRow, 'id' | 'role'>;

/** A team chooses its own provider, so that provider signs in only its members, and nobody with a server-wide role. */
async function mayAuthenticate(
  db: Database,
  { team_id }: ProviderRow,
  { id, role }: Account,
): Promise<boolean> {
  return (
    team_id === null || (role === 'user' && id !== OWNER_ID && (await seatOf(db, id))?.teamId === team_id)
  );
}

export async function assertMayAuthenticate(
  db: Database,
  provider: ProviderRow,
  user: Account,
): Promise<void> {
  if (await mayAuthenticate(db, provider, user)) return;
  throw refusal(
    "A team's provider signs in only members with a seat, and no admin or moderator of the server.",
  );
}

export async function listIdentities(
  db: Database,
  actor: Actor,
  siteUrl: string,
): Promise<ResponseOf<'listIdentities'>['providers']> {
  const teamId = (await membershipOf(db, actor.id))?.team_id;
  const linked = await db.selectFrom('sso_identities').selectAll().where('user_id', '=', actor.id).execute();
  const providers = [];
  for (const provider of await activeProviders(db, [SERVER_PROVIDER, teamId ?? SERVER_PROVIDER])) {
    const identity = linked.find(({ provider_id }) => provider_id === provider.id);
    if (!identity && !(await mayAuthenticate(db, provider, actor))) continue;
    providers.push({
      ...describeProvider(provider),
      sign_in_url: signInUrlOf(siteUrl, provider.id),
      identity: identity ? { email: identity.email, linked_at: identity.linked_at } : null,
    });
  }
  return providers;
}

export async function linkIdentity(
  trx: Database,
  actor: Pick<Actor, 'id' | 'name' | 'source'>,
  provider: ProviderRow,
  { iss: issuer, sub: subject, email }: Claims,
): Promise<void> {
  const linked = await trx
    .insertInto('sso_identities')
    .values({ provider_id: provider.id, issuer, subject, user_id: actor.id, email, linked_at: now() })
    .onConflict((conflict) => conflict.doNothing())
    .returning('user_id')
    .executeTakeFirst();
  if (!linked) {
    throw new ParapetError(
      `That identity is linked to an account already, or yours has one at ${provider.label}. Unlink it first.`,
    );
  }
  await audit(trx, actor, 'sso.link', actor.name, `${subject} at ${issuer}`);
}

export function unlinkIdentity(db: Database, actor: Actor, providerId: string): Promise<void> {
  return db.transaction().execute(async (trx) => {
    const identity = await trx
      .deleteFrom('sso_identities')
      .where((eb) => eb.and({ user_id: actor.id, provider_id: storable(providerId) }))
      .returning(['issuer', 'subject'])
      .executeTakeFirst();
    if (!identity) throw new NotFoundError('No identity at that provider is linked.');
    const mayBeOnlyWayIn = providerId === SERVER_PROVIDER && actor.id !== OWNER_ID;
    if (mayBeOnlyWayIn && (await getUser(trx, actor.id)).password_hash === null)
      throw new ParapetError('Set a password first, or you could not sign in again.');
    await audit(trx, actor, 'sso.unlink', actor.name, `${identity.subject} at ${identity.issuer}`);
  });
}

/** The account that an identity is linked to, or a new one. An address alone never leads to an account. */
export function accountOf(
  db: Database,
  provider: ProviderRow,
  claims: Claims,
  source: string,
): Promise<UserRow> {
  return db.transaction().execute(async (trx) => {
    const identity = await trx
      .selectFrom('sso_identities')
      .select('user_id')
      .where((eb) => eb.and({ provider_id: provider.id, issuer: claims.iss, subject: claims.sub }))
      .executeTakeFirst();
    if (identity) return getUser(trx, identity.user_id);

    const howToLink = `Sign in another way, then link ${provider.label} under Account.`;
    // A team's provider can claim any address, so the answer must not depend on whether that has an account.
    if (!provider.creates_accounts) throw refusal(`No account is linked to this identity. ${howToLink}`);
    const email = addressFor(provider, claims);
    const user = await insertUser(trx, { email, full_name: claims.name }, { isConfirmed: true });
    if (!user)
      throw refusal(`${email} has an account already, and an address alone does not link it. ${howToLink}`);
    const newcomer = { id: user.id, name: nameOfUser(user), source };
    await audit(trx, newcomer, 'user.create', email, `signed up through ${provider.label}`);
    await linkIdentity(trx, newcomer, provider, claims);
    return user;
  });
}

function addressFor(provider: ProviderRow, { email, email_verified }: Claims): string {
  if (email === undefined || !email_verified)
    throw refusal(
      `${provider.label} gave no verified e-mail address, which a new account needs. Ask an admin for one.`,
    );
  const domains = domainsOf(provider);
  if (domains.length > 0 && !domains.some((domain) => email.endsWith(`@${domain}`)))
    throw refusal(`This server makes no accounts for the domain of ${email}. Ask an admin for one.`);
  return email;
}

function refusal(message: string): ParapetError {
  return new ForbiddenError(message);
}
