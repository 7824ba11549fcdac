import { readSettings } from '../../platform/settings/settings.js';
import type { UserRow } from '../../platform/store/account-tables.js';
import { type Database, fromNow, now, storable } from '../../platform/store/sql.js';
import { LIMITS } from '../../shared/catalogue/limits.js';
import { lineOf, MESSAGES } from '../../shared/catalogue/messages.js';
import { HOUR_MS } from '../../shared/catalogue/units.js';
import type { Grant, Session } from '../../shared/contracts/account.js';
import { NotFoundError, ParapetError } from '../../shared/support/errors.js';
import { newId, truncate } from '../../shared/support/text.js';
import { type Actor, nameOfUser } from './actor.js';
import { audit } from './audit.js';
import { hashOf, newSecret } from './secrets.js';
import { describeUser, getUser } from './users.js';

const ACCESS_MS = HOUR_MS;
export const MAX_SESSION_MS = 30 * 24 * HOUR_MS;
/** Two tabs or commands may refresh at once. Within this time, a reused token does not count as stolen. */
const RACE_MS = 30_000;

/** Where a request came from. */
export interface ClientInfo {
  source: string;
  userAgent: string;
}

export function sessionExpired(): ParapetError {
  return new ParapetError(lineOf(MESSAGES.sessionExpired), 'unauthenticated');
}

export async function openSession(
  trx: Database,
  user: UserRow,
  client: ClientInfo,
  how: string,
): Promise<Grant> {
  const at = now();
  const { columns, grant } = await newTokens(trx, { ...user, last_sign_in_at: at });
  const { source, userAgent } = client;
  const user_agent = storable(truncate(userAgent, 300));
  await trx
    .insertInto('sessions')
    .values({ id: newId(), user_id: user.id, source, user_agent, created_at: at, ...columns })
    .execute();

  const own = trx.selectFrom('sessions').select('id').where('user_id', '=', user.id);
  await trx
    .deleteFrom('sessions')
    .where('user_id', '=', user.id)
    .where('id', 'not in', own.orderBy('last_used_at', 'desc').limit(LIMITS.sessionsPerUser))
    .execute();
  await trx.updateTable('users').set({ last_sign_in_at: at }).where('id', '=', user.id).execute();
  await audit(trx, { name: nameOfUser(user), source }, 'session.sign_in', nameOfUser(user), how);
  return grant;
}

/** Exchanges a refresh token, once. A token that is used again later was copied, and its session is ended. */
export async function refreshSession(db: Database, token: string, { source }: ClientInfo): Promise<Grant> {
  const hash = hashOf(token);
  const { session_timeout } = await readSettings(db);
  const grant = await db.transaction().execute(async (trx) => {
    const session = await trx
      .updateTable('sessions')
      .set({ refresh_hash: hashOf(newSecret('refresh')) })
      .where('refresh_hash', '=', hash)
      .where('expires_at', '>', now())
      .where('created_at', '>', fromNow(-MAX_SESSION_MS))
      // A shortened timeout also applies to existing sessions.
      .where('last_used_at', '>', fromNow(-session_timeout * HOUR_MS))
      .returning(['id', 'user_id'])
      .executeTakeFirst();
    if (!session) return endCopiedSession(trx, hash, source);

    const renewal = await newTokens(trx, await getUser(trx, session.user_id));
    await trx.updateTable('sessions').set(renewal.columns).where('id', '=', session.id).execute();
    await trx.insertInto('spent_tokens').values({ hash, session_id: session.id, spent_at: now() }).execute();
    return renewal.grant;
  });
  if (!grant) throw sessionExpired();
  return grant;
}

export async function listSessions(db: Database, actor: Actor): Promise<Session[]> {
  const rows = await db
    .selectFrom('sessions')
    .select(['id', 'source', 'user_agent', 'created_at', 'last_used_at'])
    .where('user_id', '=', actor.id)
    .where('expires_at', '>', now())
    .orderBy('last_used_at', 'desc')
    .execute();
  return rows.map((row) => ({ ...row, is_current: row.id === sessionIdOf(actor) }));
}

export function revokeSession(db: Database, actor: Actor, id: string): Promise<void> {
  return db.transaction().execute(async (trx) => {
    const ended = await trx
      .deleteFrom('sessions')
      .where((eb) => eb.and({ id: storable(id), user_id: actor.id }))
      .returning('source')
      .executeTakeFirst();
    if (!ended) throw new NotFoundError('There is no such session.');
    await audit(trx, actor, 'session.revoke', actor.name, `from ${ended.source}`);
  });
}

export async function endSessions(
  db: Database,
  actor: Actor,
  scope: 'local' | 'others' | 'global',
): Promise<void> {
  const all = db.deleteFrom('sessions').where('user_id', '=', actor.id);
  await (scope === 'global'
    ? all
    : all.where('id', scope === 'local' ? '=' : '<>', sessionIdOf(actor))
  ).execute();
}

function sessionIdOf({ credential }: Actor): string {
  return credential.kind === 'session' ? credential.id : '';
}

async function newTokens(db: Database, user: UserRow) {
  const [access_token, refresh_token] = [newSecret('access'), newSecret('refresh')];
  const columns = {
    access_hash: hashOf(access_token),
    refresh_hash: hashOf(refresh_token),
    access_expires_at: fromNow(ACCESS_MS),
    expires_at: fromNow((await readSettings(db)).session_timeout * HOUR_MS),
    last_used_at: now(),
  };
  const grant: Grant = {
    access_token,
    refresh_token,
    token_type: 'bearer',
    expires_at: columns.access_expires_at,
    user: await describeUser(db, user),
  };
  return { columns, grant };
}

async function endCopiedSession(trx: Database, hash: string, source: string): Promise<undefined> {
  const spent = trx.selectFrom('spent_tokens').select('session_id').where('hash', '=', hash);
  const ended = await trx
    .deleteFrom('sessions')
    .where('id', 'in', spent.where('spent_at', '<', fromNow(-RACE_MS)))
    .returning('user_id')
    .executeTakeFirst();
  if (!ended) return;
  const name = nameOfUser(await getUser(trx, ended.user_id));
  await audit(trx, { name, source }, 'session.token_reused', name, 'The session was ended');
}
