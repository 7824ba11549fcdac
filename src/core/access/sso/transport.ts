import type { CustomFetch } from 'openid-client';
import { ExternalClient } from '../../platform/external/client.js';
import { policyFor } from '../../platform/external/user-policy.js';
import { headerValues } from '../../platform/net/http-message.js';
import type { Database } from '../../platform/store/sql.js';
import type { ProviderRow } from '../../platform/store/team-tables.js';
import { NEVER_ABORTS } from '../../shared/support/abort.js';

/** Sends the library's requests through the external client, under the address rules of whoever saved the provider. */
export async function fetchFor(db: Database, provider: ProviderRow, secret: string): Promise<CustomFetch> {
  const saver = await db
    .selectFrom('users')
    .select('role')
    .where('id', '=', provider.saved_by ?? '')
    .executeTakeFirst();
  const policy = await policyFor(db, provider.team_id === null ? 'admin' : (saver?.role ?? 'user'));

  return async (url, { method, headers: { authorization, ...headers }, body, signal = NEVER_ABORTS }) => {
    const service = {
      name: 'The provider',
      baseUrl: url,
      credentials: authorization === undefined ? undefined : { authorization },
      secrets: [secret],
      attempts: 1,
      // The library reads the provider's errors itself.
      isAnswer: () => true,
    };
    const response = await new ExternalClient(service, policy).send({
      path: url,
      method,
      headers,
      body: body ? String(body) : undefined,
      signal,
    });
    const kept = ['content-type', 'www-authenticate'].flatMap((name) =>
      headerValues(response, name).map((value): [string, string] => [name, value]),
    );
    return new Response(response.body.length > 0 ? response.body.toString() : null, {
      status: response.status,
      headers: kept,
    });
  };
}
