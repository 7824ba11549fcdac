import * as z from 'zod';
import { basicAuthorization } from '../../../platform/net/credentials.js';
import type { OAuthClient } from '../../../shared/contracts/sign-in.js';
import { parseJson } from '../../../shared/readers/parse-json.js';
import { truncate } from '../../../shared/support/text.js';
import { SignInError } from '../../engine/sign-in-error.js';
import { type Attempt, atStep } from './attempt.js';

/** A token is renewed after this share of its life. */
const RENEW_AT = 0.9;

const tokenSchema = z.object({
  access_token: z.string().regex(/^[\x21-\x7e]+$/),
  expires_in: z.coerce.number().positive().catch(Infinity),
});
const errorSchema = z.object({ error: z.string(), error_description: z.string().optional() });

/** OAuth 2's client credentials grant. The token goes to the targets. */
export async function signInAsClient(client: OAuthClient, attempt: Attempt): Promise<void> {
  const { client_id, client_secret, scope, audience } = client;
  const isInBody = client.client_auth === 'body';
  const fields = {
    grant_type: 'client_credentials',
    ...(scope && { scope }),
    ...(audience && { audience }),
    ...(isInBody && { client_id, client_secret }),
  };
  const basic = basicAuthorization([client_id, client_secret].map(encodeURIComponent).join(':'));
  const sentAt = Date.now();
  const response = await atStep(
    'token',
    attempt.gate.sendToSignIn(attempt, {
      url: new URL(client.token_url),
      method: 'POST',
      headers: {
        accept: 'application/json',
        'content-type': 'application/x-www-form-urlencoded',
        ...(!isInBody && { authorization: basic.value }),
      },
      body: new URLSearchParams(fields).toString(),
    }),
  );

  const json = parseJson(response.body.toString());
  const { data: token } = tokenSchema.safeParse(json);
  if (!token || response.status >= 300) {
    const { data } = errorSchema.safeParse(json);
    const said = data
      ? `: "${truncate([data.error, data.error_description].filter(Boolean).join(', '), 200)}"`
      : '';
    throw new SignInError('token', `the server answered ${response.status} without an access token${said}`);
  }
  const { headers } = attempt;
  for (const { origin } of attempt.targets) {
    attempt.origins.add(origin);
    headers.set(origin, { name: 'authorization', value: `Bearer ${token.access_token}` });
  }
  headers.expiresAt = Math.min(headers.expiresAt, sentAt + RENEW_AT * 1000 * token.expires_in);
}
