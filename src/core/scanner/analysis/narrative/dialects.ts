import * as z from 'zod';
import type { ExternalError } from '../../../platform/external/errors.js';
import type { LanguageModel } from '../../../platform/external/language-model.js';
import { INSTRUCTIONS } from './brief.js';
import { narrativeJsonSchema, rejected } from './vet.js';

/** The answer needs a few hundred tokens. A reasoning model uses the rest before it answers. */
const MAX_TOKENS = 4096;
const CUT_OFF = 'was cut off';
const REFUSAL = 'is a refusal';

/** The request and response format of one family of model APIs. */
export interface Dialect {
  path: string;
  headers: Record<string, string>;
  credentials(key: string): Record<string, string>;
  /** @param refusal The error of an earlier request with a schema, which older servers and models reject. */
  body(model: LanguageModel, prompt: string, refusal?: ExternalError): object;
  /** Undefined for a response of another shape. */
  answerOf(response: unknown): string | undefined;
}

const completionSchema = z.object({
  choices: z.array(
    z.object({
      message: z.object({ content: z.string().nullish(), refusal: z.string().nullish() }),
      finish_reason: z.string().nullish(),
    }),
  ),
});

const chatCompletions: Dialect = {
  path: 'chat/completions',
  headers: {},
  credentials: (key) => ({ authorization: `Bearer ${key}` }),
  body({ provider, name }, prompt, refusal) {
    const hasNewLimit = provider === 'openai' && !refusal?.message.includes('max_completion_tokens');
    const json_schema = { name: 'narrative', strict: true, schema: narrativeJsonSchema() };
    return {
      model: name,
      messages: [
        { role: 'system', content: INSTRUCTIONS },
        { role: 'user', content: prompt },
      ],
      [hasNewLimit ? 'max_completion_tokens' : 'max_tokens']: MAX_TOKENS,
      response_format: refusal ? { type: 'json_object' } : { type: 'json_schema', json_schema },
    };
  },
  answerOf(response) {
    const choice = completionSchema.safeParse(response).data?.choices[0];
    if (!choice) return undefined;
    if (choice.message.refusal || choice.finish_reason === 'content_filter') throw rejected(REFUSAL);
    if (choice.finish_reason === 'length') throw rejected(CUT_OFF);
    return choice.message.content ?? '';
  },
};

const messageSchema = z.object({
  content: z.array(z.object({ type: z.string(), text: z.string().optional() })),
  stop_reason: z.string().nullish(),
});

const anthropicMessages: Dialect = {
  path: 'messages',
  headers: { 'anthropic-version': '2023-06-01' },
  credentials: (key) => ({ 'x-api-key': key }),
  body: ({ name }, prompt, refusal) => ({
    model: name,
    max_tokens: MAX_TOKENS,
    system: INSTRUCTIONS,
    messages: [{ role: 'user', content: prompt }],
    output_config: refusal ? undefined : { format: { type: 'json_schema', schema: narrativeJsonSchema() } },
  }),
  answerOf(response) {
    const { data } = messageSchema.safeParse(response);
    if (data?.stop_reason === 'refusal') throw rejected(REFUSAL);
    if (['max_tokens', 'model_context_window_exceeded'].includes(data?.stop_reason ?? ''))
      throw rejected(CUT_OFF);
    return data?.content.map(({ type, text }) => (type === 'text' ? text : '')).join('');
  },
};

export function dialectOf({ provider }: LanguageModel): Dialect {
  return provider === 'anthropic' ? anthropicMessages : chatCompletions;
}
