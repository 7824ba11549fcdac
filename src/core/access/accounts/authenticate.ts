import { type Database, fromNow, now } from '../../platform/store/sql.js';
import { type Actor, actorOf } from './actor.js';
import { hashOf, PREFIXES } from './secrets.js';
import { limitsOf } from './tokens.js';

const USE_NOTED_EVERY_MS = 60_000;

const USER = ['users.id', 'email', 'role', 'tier'] as const;

/** Finds the user of a session or API token. Role and tier are read on every call, so a change applies at once. */
export async function authenticate(db: Database, secret: string, source: string): Promise<Actor | undefined> {
  if (secret.startsWith(PREFIXES.token)) {
    const row = await db
      .selectFrom('api_tokens')
      .innerJoin('users', 'users.id', 'user_id')
      .select([...USER, 'api_tokens.id as tokenId', 'scope', 'limits', 'expires_at', 'last_used_at'])
      .where('hash', '=', hashOf(secret))
      .executeTakeFirst();
    if (!row || (row.expires_at !== null && row.expires_at <= now())) return undefined;
    noteUse(db, 'api_tokens', row.tokenId, row);
    const { tokenId: id, scope, expires_at: expiresAt } = row;
    return actorOf(row, { kind: 'token', id, scope, expiresAt, limits: limitsOf(row) }, source);
  }

  const row = await db
    .selectFrom('sessions')
    .innerJoin('users', 'users.id', 'user_id')
    .select([...USER, 'sessions.id as sessionId', 'access_expires_at', 'last_used_at'])
    .where('access_hash', '=', hashOf(secret))
    .where('access_expires_at', '>', now())
    .executeTakeFirst();
  if (!row) return undefined;
  noteUse(db, 'sessions', row.sessionId, row);
  return actorOf(row, { kind: 'session', id: row.sessionId, expiresAt: row.access_expires_at }, source);
}

/** Not awaited: a read must not wait for an import's write lock, or fail because this update did. */
function noteUse(
  db: Database,
  table: 'sessions' | 'api_tokens',
  id: string,
  { id: userId, last_used_at: lastUse }: { id: string; last_used_at: string | null },
): void {
  if (lastUse !== null && lastUse > fromNow(-USE_NOTED_EVERY_MS)) return;
  const notes = [
    db.updateTable(table).set({ last_used_at: now() }).where('id', '=', id),
    db.updateTable('team_members').set({ last_active_at: now() }).where('user_id', '=', userId),
  ];
  for (const note of notes) note.execute().catch(() => {});
}

/** Deletes expired rows, and rows that are no longer read. */
export async function forgetExpired(db: Database): Promise<void> {
  await db.deleteFrom('sessions').where('expires_at', '<', now()).execute();
  for (const table of ['links', 'team_invitations', 'sso_attempts'] as const)
    await db.deleteFrom(table).where('expires_at', '<', now()).execute();
  await db.deleteFrom('counters').where('resets_at', '<', now()).execute();
}
