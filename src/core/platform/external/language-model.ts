import * as z from 'zod';
import { MODEL_PROVIDERS } from '../../shared/catalogue/providers.js';
import { ParapetError } from '../../shared/support/errors.js';
import { externalVariableOf, readExternalSetting } from '../settings/external-settings.js';
import type { Database } from '../store/sql.js';

export const languageModelSchema = z.object({
  provider: z.enum(MODEL_PROVIDERS),
  baseUrl: z.string(),
  name: z.string(),
  key: z.string().nullable(),
  /** For the whole exchange, retries included. */
  timeoutSeconds: z.number(),
});
export type LanguageModel = z.infer<typeof languageModelSchema>;

const DEFAULT_TIMEOUT_SECONDS = 120;

const PROVIDERS: Record<LanguageModel['provider'], { baseUrl: string; needsKey: boolean }> = {
  openai: { baseUrl: 'https://api.openai.com/v1', needsKey: true },
  anthropic: { baseUrl: 'https://api.anthropic.com/v1', needsKey: true },
  ollama: { baseUrl: 'http://localhost:11434/v1', needsKey: false },
  'llama.cpp': { baseUrl: 'http://localhost:8080/v1', needsKey: false },
};

/** The model that the admin has set up, or null. Throws if the settings do not make one. Sends nothing. */
export async function configuredModel(db: Database): Promise<LanguageModel | null> {
  const { value: chosen } = await readExternalSetting(db, 'ai_provider');
  const { value: baseUrl } = await readExternalSetting(db, 'ai_base_url');
  const { value: name } = await readExternalSetting(db, 'ai_model');
  if (chosen === undefined && baseUrl === undefined && name === undefined) return null;
  // No hosted service is ever chosen for the user.
  if (chosen === undefined && baseUrl === undefined) throw missing('ai_provider');
  if (name === undefined) throw missing('ai_model');

  const provider = chosen ?? 'openai';
  const { value: key = null } = await readExternalSetting(db, 'ai_api_key');
  if (key === null && baseUrl === undefined && PROVIDERS[provider].needsKey) {
    throw new ParapetError(`${provider} needs a key in the variable ${externalVariableOf('ai_api_key')}.`);
  }
  const { value: timeoutSeconds = DEFAULT_TIMEOUT_SECONDS } = await readExternalSetting(db, 'ai_timeout');
  return {
    provider,
    baseUrl: apiRootOf(baseUrl ?? PROVIDERS[provider].baseUrl, provider),
    name,
    key,
    timeoutSeconds,
  };
}

export function describeModel({ name, baseUrl }: LanguageModel): string {
  return `${name} at ${baseUrl}`;
}

/** Whether it is known to be public without a look-up. */
export function isHosted({ baseUrl }: LanguageModel): boolean {
  return Object.values(PROVIDERS).some((usual) => usual.needsKey && usual.baseUrl === baseUrl);
}

/** People give the server's address, the root of its API, or the whole endpoint. */
function apiRootOf(baseUrl: string, provider: LanguageModel['provider']): string {
  const { origin, pathname } = new URL(baseUrl);
  const path = pathname.replace(/(?:\/chat\/completions|\/messages)?\/*$/, '');
  const lacksVersion = provider === 'anthropic' ? !path.endsWith('/v1') : path === '';
  return origin + path + (lacksVersion ? '/v1' : '');
}

function missing(key: 'ai_provider' | 'ai_model'): ParapetError {
  return new ParapetError(
    `${key} is not set. Use "parapet config set ${key}" or ${externalVariableOf(key)}.`,
  );
}
