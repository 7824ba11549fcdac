import type { TokenRow } from '../../platform/store/account-tables.js';
import { type Database, fromNow, now, storable } from '../../platform/store/sql.js';
import { LIMITS } from '../../shared/catalogue/limits.js';
import type { TokenScope } from '../../shared/catalogue/roles.js';
import { ADMINS_SCOPES } from '../../shared/catalogue/roles.js';
import { DAY_MS } from '../../shared/catalogue/units.js';
import { type ApiToken, type HourlyLimits, hourlyLimitsSchema } from '../../shared/contracts/account.js';
import { ForbiddenError, NotFoundError, ParapetError } from '../../shared/support/errors.js';
import { newId, truncate } from '../../shared/support/text.js';
import type { Actor } from './actor.js';
import { audit } from './audit.js';
import { hashOf, newSecret } from './secrets.js';

interface NewToken {
  name: string;
  scope: TokenScope;
  expires_in_days: number | null;
  limits?: HourlyLimits;
}

export async function listTokens(db: Database, actor: Actor): Promise<ApiToken[]> {
  const rows = await db
    .selectFrom('api_tokens')
    .selectAll()
    .where('user_id', '=', actor.id)
    .orderBy('created_at')
    .execute();
  return rows.map(describeToken);
}

export function createToken(
  db: Database,
  actor: Actor,
  wanted: NewToken,
): Promise<ApiToken & { token: string }> {
  const { name, scope, expires_in_days: days, limits = {} } = wanted;
  if (actor.role !== 'admin' && (ADMINS_SCOPES.includes(scope) || Object.keys(limits).length > 0)) {
    throw new ForbiddenError(
      'Only an admin can give a token the admin or metrics scope, or limits of its own.',
    );
  }
  const token = newSecret('token');
  const row: TokenRow = {
    id: newId(),
    user_id: actor.id,
    hash: hashOf(token),
    name,
    scope,
    limits: JSON.stringify(limits),
    created_at: now(),
    expires_at: days === null ? null : fromNow(days * DAY_MS),
    last_used_at: null,
  };
  return db.transaction().execute(async (trx) => {
    if ((await listTokens(trx, actor)).length >= LIMITS.tokensPerUser) {
      throw new ParapetError(`An account holds at most ${LIMITS.tokensPerUser} tokens. Revoke one first.`);
    }
    await trx.insertInto('api_tokens').values(row).execute();
    await audit(trx, actor, 'token.create', row.id, `${name} (${scope})`);
    return { ...describeToken(row), token };
  });
}

/** An admin can revoke anyone's, by the id that the audit log gives. */
export function revokeToken(db: Database, actor: Actor, id: string): Promise<void> {
  return db.transaction().execute(async (trx) => {
    const revoked = await trx
      .deleteFrom('api_tokens')
      .where('id', '=', storable(id))
      .$if(actor.role !== 'admin', (query) => query.where('user_id', '=', actor.id))
      .returning('name')
      .executeTakeFirst();
    if (!revoked) throw noSuchToken(id);
    await audit(trx, actor, 'token.revoke', id, revoked.name);
  });
}

export function setTokenLimits(
  db: Database,
  actor: Actor,
  id: string,
  given: HourlyLimits,
): Promise<ApiToken> {
  const limits = JSON.stringify(given);
  return db.transaction().execute(async (trx) => {
    const row = await trx
      .updateTable('api_tokens')
      .set({ limits })
      .where('id', '=', storable(id))
      .returningAll()
      .executeTakeFirst();
    if (!row) throw noSuchToken(id);
    await audit(trx, actor, 'token.limits', id, limits);
    return describeToken(row);
  });
}

export function limitsOf({ limits }: Pick<TokenRow, 'limits'>): HourlyLimits {
  return hourlyLimitsSchema.parse(JSON.parse(limits));
}

function describeToken(row: TokenRow): ApiToken {
  const { id, name, scope, created_at, expires_at, last_used_at } = row;
  return { id, name, scope, limits: limitsOf(row), created_at, expires_at, last_used_at };
}

function noSuchToken(id: string): ParapetError {
  return new NotFoundError(`There is no token "${truncate(id, 12)}". See "parapet token list".`);
}
