import type { CustomFetch } from 'openid-client';
import { headerValues } from '../net/http/reply.js';
import { OutsideClient } from '../outside/client.js';
import { policyFor } from '../outside/user-policy.js';
import type { Database } from '../store/sql.js';
import type { ProviderRow } from '../store/team-tables.js';
import { NEVER_ABORTS } from '../support/abort.js';

/** Sends the library's requests through the outside client, under the address rules of whoever saved the provider. */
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
    const reply = await new OutsideClient(service, policy).send({
      path: url,
      method,
      headers,
      body: body ? String(body) : undefined,
      signal,
    });
    const kept = ['content-type', 'www-authenticate'].flatMap((name) =>
      headerValues(reply, name).map((value): [string, string] => [name, value]),
    );
    return new Response(reply.body.length > 0 ? reply.body.toString() : null, {
      status: reply.status,
      headers: kept,
    });
  };
}
