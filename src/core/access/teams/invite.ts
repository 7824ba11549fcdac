import { canSendMail, sendMail } from '../../platform/external/mail.js';
import { countOf } from '../../platform/store/paging.js';
import { type Database, fromNow, keyOf, storable } from '../../platform/store/sql.js';
import type { Store } from '../../platform/store/store.js';
import { INVITATION_DAYS, seatsOf, TEAM_ROLE_NAMES, type TeamRole } from '../../shared/catalogue/teams.js';
import { DAY_MS, HOUR_MS } from '../../shared/catalogue/units.js';
import type { Invitation } from '../../shared/contracts/team.js';
import { messageOf, NotFoundError, ParapetError, RateLimitError } from '../../shared/support/errors.js';
import { newId, plural } from '../../shared/support/text.js';
import type { Actor } from '../accounts/actor.js';
import { audit } from '../accounts/audit.js';
import { spend } from '../accounts/counters.js';
import { hashOf, newSecret } from '../accounts/secrets.js';
import { pendingInvitationsOf } from './describe.js';
import { type TieredTeam, teamToManage } from './membership.js';

const MAX_MAILS_PER_HOUR = 3;

interface InvitationInput {
  email?: string;
  role: TeamRole;
  by: 'link' | 'mail';
}

export function pathOfInvitation(token: string): string {
  return `/join#invite=${token}`;
}

/** Never looks up accounts, so neither the response nor its timing reveals whether the address has one. */
export async function invite(
  store: Store,
  actor: Actor,
  site: { name: string; url: string },
  { email, role, by }: InvitationInput,
): Promise<Invitation & { link: string | null }> {
  const { db } = store;
  const to = by === 'mail' ? await recipientOf(db, email) : undefined;
  const token = newSecret('invitation');
  const invitation = {
    id: newId(),
    email: email ?? null,
    role,
    expires_at: fromNow(INVITATION_DAYS * DAY_MS),
  };

  const team = await db.transaction().execute(async (trx) => {
    const team = await teamToManage(trx, actor);
    if (email !== undefined) await replaceInvitationTo(trx, team, email);
    await assertFreeSeat(trx, team, (await pendingInvitationsOf(trx, team.id)).length);
    if (to) await countMail(trx, to);
    const secret = { hash: hashOf(token), is_mailed: to ? 1 : 0, has_signed_up: 0 } as const;
    await trx
      .insertInto('team_invitations')
      .values({ ...invitation, ...secret, team_id: team.id, invited_by: actor.id })
      .execute();
    await audit(
      trx,
      actor,
      'team.invite',
      team.name,
      `${email ?? 'anyone with the link'} as ${role}, by ${by}`,
    );
    return team;
  });

  const link = site.url + pathOfInvitation(token);
  if (!to) return { ...invitation, link };
  try {
    // Not through the outbox, which would keep the link.
    await sendMail(store, {
      sender: site.name,
      to,
      subject: `You are invited to a team at ${site.name}`,
      text: `${actor.name} invites you to the team "${team.name}" as an ${TEAM_ROLE_NAMES[role]}. This link works once, within ${INVITATION_DAYS} days. If you do not know them, ignore it.\n\n${link}`,
    });
  } catch (error) {
    await db.deleteFrom('team_invitations').where('id', '=', invitation.id).execute();
    await audit(db, actor, 'team.revoke', team.name, `${to}: ${messageOf(error)}`);
    throw new ParapetError(
      'The mail could not be sent. Invite by link, or ask an admin: the audit log says why.',
    );
  }
  return { ...invitation, link: null };
}

export function revokeInvitation(db: Database, actor: Actor, id: string): Promise<void> {
  return db.transaction().execute(async (trx) => {
    const team = await teamToManage(trx, actor);
    const revoked = await trx
      .deleteFrom('team_invitations')
      .where((eb) => eb.and({ id: storable(id), team_id: team.id }))
      .returning('email')
      .executeTakeFirst();
    if (!revoked) throw new NotFoundError('The team has no such invitation.');
    await audit(trx, actor, 'team.revoke', team.name, revoked.email ?? 'a link');
  });
}

/** Call it with the team locked. */
export async function assertFreeSeat(trx: Database, team: TieredTeam, promised: number): Promise<void> {
  const seats = seatsOf(team.tier);
  const members = await countOf(trx.selectFrom('team_members').where('team_id', '=', team.id));
  if (seats === null || members + promised < seats) return;
  throw new ParapetError(
    `No seat is free: the ${team.tier} tier has ${plural(seats, 'seat')}, and pending invitations count. ` +
      'An Admin of the team can free one, or its owner can upgrade.',
    'quota',
  );
}

async function recipientOf(db: Database, email: string | undefined): Promise<string> {
  if (email === undefined) throw new ParapetError('An invitation by mail needs an e-mail address.');
  if (!(await canSendMail(db))) throw new ParapetError('This server sends no mail. Invite by link.');
  return email;
}

/** A new invitation to an address replaces the earlier one. */
async function replaceInvitationTo(trx: Database, team: TieredTeam, email: string): Promise<void> {
  const member = trx
    .selectFrom('team_members')
    .innerJoin('users', 'users.id', 'user_id')
    .select('id')
    .where((eb) => eb.and({ team_id: team.id, email }));
  if (await member.executeTakeFirst()) throw new ParapetError(`${email} is in the team already.`);
  await trx
    .deleteFrom('team_invitations')
    .where((eb) => eb.and({ team_id: team.id, email }))
    .execute();
}

/** Counted separately from recovery mails, whose limit invitations could otherwise use up. */
async function countMail(trx: Database, to: string): Promise<void> {
  const budget = {
    key: `invitations to ${keyOf(to)}`,
    limit: MAX_MAILS_PER_HOUR,
    resetsAt: fromNow(HOUR_MS),
  };
  if (!(await spend(trx, budget)))
    throw new RateLimitError(
      `${to} was sent ${MAX_MAILS_PER_HOUR} invitations this hour. Invite by link.`,
      3600,
    );
}
