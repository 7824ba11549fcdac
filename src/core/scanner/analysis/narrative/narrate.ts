import { ExternalClient } from '../../../platform/external/client.js';
import { ExternalError } from '../../../platform/external/errors.js';
import type { ExternalResponse } from '../../../platform/external/exchange.js';
import type { LanguageModel } from '../../../platform/external/language-model.js';
import type { ExternalPolicy } from '../../../platform/external/policy.js';
import { headerValue } from '../../../platform/net/http-message.js';
import type { Analysis } from '../../../shared/contracts/analysis.js';
import type { Report } from '../../../shared/contracts/report.js';
import { parseJson } from '../../../shared/readers/parse-json.js';
import type { Redactor } from '../../../shared/redaction/redact.js';
import { startDeadline, unlessAborted, withChildSignal } from '../../../shared/support/abort.js';
import type { CheckCatalogue } from '../../fixes/guidance.js';
import { summaryAround } from '../summary.js';
import { briefOf } from './brief.js';
import { dialectOf } from './dialects.js';
import { rejected, vetNarrative } from './vet.js';

const MAX_RESPONSE_BYTES = 256 * 1024;
const ATTEMPTS = 3;
const TEST_PROMPT =
  'This is a test of the connection. Give a summary of one sentence, and no recommendations.';

export interface Narrator {
  model: LanguageModel;
  policy: ExternalPolicy;
  /** Knows the scan's credentials. */
  redactor: Redactor;
  checks: CheckCatalogue;
  signal: AbortSignal;
}

/**
 * Has a language model word the summary and the first descriptions; nothing else is taken from its answer.
 * Throws an `ExternalError` if it cannot be used. With nothing to fix, it is not asked.
 */
export async function narrate(analysis: Analysis, report: Report, narrator: Narrator): Promise<Analysis> {
  const { model, policy, redactor, checks } = narrator;
  const brief = briefOf(analysis, report, redactor, checks);
  if (brief.recommendations.length === 0) return analysis;

  const client = clientOf(model, policy);
  const answer = await inTime(narrator, (signal) => ask(client, model, JSON.stringify(brief), signal));
  const narrative = vetNarrative(answer, brief);

  const redact = (text: string): string => redactor.text(client.redactor.text(text));
  const descriptions = new Map(narrative.recommendations.map(({ rank, description }) => [rank, description]));
  return {
    ...analysis,
    executive_summary: summaryAround(redact(narrative.executive_summary), analysis),
    written_by: model.name,
    recommendations: analysis.recommendations.map((recommendation) => {
      const description = descriptions.get(recommendation.rank);
      return description ? { ...recommendation, description: redact(description) } : recommendation;
    }),
  };
}

/** Asks as `narrate` does, with nothing of any project. Throws an `ExternalError` if there is no answer. */
export async function tryModel(settings: Omit<Narrator, 'redactor' | 'checks'>): Promise<void> {
  const { model, policy } = settings;
  const answer = await inTime(settings, (signal) => ask(clientOf(model, policy), model, TEST_PROMPT, signal));
  if (answer.trim() === '') throw rejected('is empty');
}

function clientOf(model: LanguageModel, policy: ExternalPolicy): ExternalClient {
  const limitMs = model.timeoutSeconds * 1000;
  const service = {
    name: 'The language model',
    baseUrl: model.baseUrl,
    credentials: model.key === null ? {} : dialectOf(model).credentials(model.key),
    attempts: ATTEMPTS,
    // A retry would be just as slow, so one attempt gets the whole timeout.
    timeoutMs: 2 * limitMs,
    maxPauseMs: limitMs / 2,
    isTransient,
    pauseAfter: (response: ExternalResponse) => Number(headerValue(response, 'retry-after-ms')) || undefined,
  };
  return new ExternalClient(service, policy);
}

/** Both vendors say in a header whether to retry, and use 409 for a lock that timed out. */
function isTransient(response: ExternalResponse): boolean | undefined {
  const advice = headerValue(response, 'x-should-retry');
  if (advice === 'false' || response.body.includes('insufficient_quota')) return false;
  return advice === 'true' || response.status === 409 || undefined;
}

function inTime(
  { model, signal }: Pick<Narrator, 'model' | 'signal'>,
  work: (signal: AbortSignal) => Promise<string>,
): Promise<string> {
  const late = new AbortController();
  const cancel = startDeadline(model.timeoutSeconds * 1000, () =>
    late.abort(new ExternalError(`The language model did not answer within ${model.timeoutSeconds} s`)),
  );
  return withChildSignal(signal, (own) => unlessAborted(work(own), late.signal)).finally(cancel);
}

async function ask(
  client: ExternalClient,
  model: LanguageModel,
  prompt: string,
  signal: AbortSignal,
): Promise<string> {
  const dialect = dialectOf(model);
  const send = (refusal?: ExternalError): Promise<ExternalResponse> =>
    client.send({
      method: 'POST',
      path: dialect.path,
      headers: { 'content-type': 'application/json', accept: 'application/json', ...dialect.headers },
      body: JSON.stringify(dialect.body(model, prompt, refusal)),
      maxBytes: MAX_RESPONSE_BYTES,
      signal,
    });
  const { body } = await send().catch((error: unknown) => {
    if (error instanceof ExternalError && (error.status === 400 || error.status === 422)) return send(error);
    throw error;
  });
  const answer = dialect.answerOf(parseJson(body.toString()));
  if (answer === undefined) throw rejected(`is not one of the ${model.provider} API; check ai_base_url`);
  return answer;
}
