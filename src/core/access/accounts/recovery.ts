import type { Database } from '../../platform/store/sql.js';
import { listSome } from '../../shared/support/text.js';
import type { Actor } from './actor.js';
import { audit } from './audit.js';

/** Ends a recovered account's sessions and API tokens. Says what became of those, and of its single sign-on. */
export async function endOtherAccess(
  trx: Database,
  user: Pick<Actor, 'id' | 'name' | 'source'>,
  unlinksSso: boolean,
): Promise<string[]> {
  for (const table of ['sessions', 'sso_attempts'] as const)
    await trx.deleteFrom(table).where('user_id', '=', user.id).execute();
  const tokens = await trx
    .deleteFrom('api_tokens')
    .where('user_id', '=', user.id)
    .returning('name')
    .execute();
  const names = tokens.map(({ name }) => name).sort();
  const notices = names.length > 0 ? [`These API tokens were revoked: ${listSome(names, 5)}.`] : [];

  const identities = await trx
    .selectFrom('sso_identities')
    .innerJoin('sso_providers', 'sso_providers.id', 'provider_id')
    .select(['label', 'email', 'subject', 'sso_identities.issuer'])
    .where('user_id', '=', user.id)
    .execute();
  for (const { label, email, subject, issuer } of identities) {
    const identity = `${label} (${email ?? subject})`;
    notices.push(
      unlinksSso
        ? `${identity} was unlinked. If that is you, link it again under Account.`
        : `${identity} still signs in to this account. If that is not you, unlink it under Account.`,
    );
    if (unlinksSso) await audit(trx, user, 'sso.unlink', user.name, `${subject} at ${issuer}, by a recovery`);
  }
  if (unlinksSso) await trx.deleteFrom('sso_identities').where('user_id', '=', user.id).execute();
  return notices;
}
