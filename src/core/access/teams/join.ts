import { readSettings } from '../../platform/settings/settings.js';
import { type Database, now } from '../../platform/store/sql.js';
import type { Store } from '../../platform/store/store.js';
import type { Role } from '../../shared/catalogue/roles.js';
import type { ResponseOf } from '../../shared/contracts/api/index.js';
import { ForbiddenError, NotFoundError, type ParapetError } from '../../shared/support/errors.js';
import { type Actor, nameOfUser } from '../accounts/actor.js';
import { audit } from '../accounts/audit.js';
import { confirmAddress } from '../accounts/confirmation.js';
import { hashOf } from '../accounts/secrets.js';
import { type SignUpContext, signUp } from '../accounts/self-service.js';
import { assertFreeSeat, pathOfInvitation } from './invite.js';
import { addMember, lockTeam } from './membership.js';

interface InvitedSignUp {
  token: string;
  email: string;
  password: string;
  full_name?: string;
}

/** With sign-up off, an invitation creates an account only if a server admin allows it. */
export async function invitationsCreateAccounts(
  db: Database,
  inviter: Role,
  allowsSignUp: boolean,
): Promise<boolean> {
  return allowsSignUp || inviter === 'admin' || (await readSettings(db)).invitations_create_accounts;
}

export async function readInvitation(
  db: Database,
  token: string,
  allowsSignUp: boolean,
): Promise<ResponseOf<'readInvitation'>> {
  const { team, role, email, expires_at, has_signed_up, inviterEmail, inviterRole } = await findInvitation(
    db,
    token,
  );
  return {
    team,
    role,
    email,
    expires_at,
    invited_by: nameOfUser({ email: inviterEmail }),
    can_sign_up:
      allowsSignUp || (!has_signed_up && (await invitationsCreateAccounts(db, inviterRole, false))),
  };
}

/** The account is Free, like any other. It joins the team once it has signed in and accepted. */
export async function signUpInvited(
  store: Store,
  { token, ...application }: InvitedSignUp,
  context: SignUpContext,
  allowsSignUp: boolean,
): Promise<boolean> {
  const { db } = store;
  const invitation = await findInvitation(db, token);
  assertIsFor(invitation, application.email);
  if (!(await invitationsCreateAccounts(db, invitation.inviterRole, allowsSignUp))) {
    throw new ForbiddenError(
      'Sign-up is off on this server. Ask an admin for an account, then open this link again.',
    );
  }
  const row = db.updateTable('team_invitations').where('id', '=', invitation.id);
  const claim = row.set({ has_signed_up: 1 }).where('has_signed_up', '=', 0).returning('id');
  if (!allowsSignUp && !(await claim.executeTakeFirst()))
    throw new ForbiddenError('This invitation has been used to sign up already. Sign in to accept it.');
  try {
    const isAddressProven = invitation.is_mailed === 1;
    return await signUp(
      store,
      { ...application, redirect_to: pathOfInvitation(token), isAddressProven },
      context,
    );
  } catch (error) {
    // A weak password does not use up the invitation.
    if (!allowsSignUp) await row.set({ has_signed_up: 0 }).execute();
    throw error;
  }
}

export function acceptInvitation(db: Database, actor: Actor, token: string): Promise<void> {
  return db.transaction().execute(async (trx) => {
    const invitation = await findInvitation(trx, token);
    assertIsFor(invitation, actor.name);
    const team = await lockTeam(trx, invitation.team_id);
    const spending = trx.deleteFrom('team_invitations').where('id', '=', invitation.id).returning('id');
    if (!team || !(await spending.executeTakeFirst())) throw spentInvitation();
    // The invitation held a seat, but the team's tier may have dropped since.
    await assertFreeSeat(trx, team, 0);
    await addMember(trx, team.id, actor.id, invitation.role);
    if (invitation.is_mailed) await confirmAddress(trx, actor.id);
    await audit(trx, actor, 'team.join', team.name, `as ${invitation.role}`);
  });
}

async function findInvitation(db: Database, token: string) {
  const invitation = await db
    .selectFrom('team_invitations')
    .innerJoin('teams', 'teams.id', 'team_id')
    .innerJoin('users', 'users.id', 'invited_by')
    .selectAll('team_invitations')
    .select(['teams.name as team', 'users.email as inviterEmail', 'users.role as inviterRole'])
    .where('hash', '=', hashOf(token))
    .where('expires_at', '>', now())
    .executeTakeFirst();
  if (!invitation) throw spentInvitation();
  return invitation;
}

function assertIsFor({ email }: { email: string | null }, given: string): void {
  if (email !== null && email !== given)
    throw new ForbiddenError(`This invitation is for ${email}. Sign in with that address.`);
}

function spentInvitation(): ParapetError {
  return new NotFoundError('This invitation has been used or withdrawn, or has expired. Ask for a new one.');
}
