import * as z from 'zod';
import type { SessionStore } from '../../core/api/clients/api-client.js';
import { grantSchema } from '../../core/shared/contracts/account.js';
import { readPreferences, savePreference } from './preferences.js';

const KEY = 'sessions';

const tokensSchema = grantSchema.pick({ access_token: true, refresh_token: true, expires_at: true });

/** By server, so that a token goes only to the one that gave it. */
const sessionsSchema = z.record(z.string(), tokensSchema).catch({});

export function savedSession(server: string): SessionStore {
  return {
    load: async () => (await readSessions())[server],
    save: async (tokens) =>
      savePreference(KEY, { ...(await readSessions()), [server]: tokensSchema.parse(tokens) }),
  };
}

export async function forgetSession(server: string): Promise<void> {
  const { [server]: _, ...others } = await readSessions();
  await savePreference(KEY, others);
}

async function readSessions(): Promise<z.infer<typeof sessionsSchema>> {
  return sessionsSchema.parse((await readPreferences())[KEY]);
}
