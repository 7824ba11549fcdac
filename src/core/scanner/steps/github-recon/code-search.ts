import * as z from 'zod';
import type { ExternalService } from '../../../platform/external/client.js';
import { ExternalError } from '../../../platform/external/errors.js';
import type { ExternalResponse } from '../../../platform/external/exchange.js';
import type { SourceClient } from '../../../platform/external/sources.js';
import { headerValue, retryAfterMs } from '../../../platform/net/http-message.js';
import { MINUTE_MS } from '../../../shared/catalogue/units.js';
import { parseJson } from '../../../shared/readers/parse-json.js';
import { sleep } from '../../../shared/support/abort.js';

export const PER_PAGE = 100;
export const ACCEPT = 'application/vnd.github.text-match+json';

/** What GitHub asks for when it names no time. */
const MAX_PAUSE_MS = 3 * MINUTE_MS;

const itemSchema = z.object({
  path: z.string(),
  repository: z.object({ full_name: z.string(), private: z.boolean().optional() }),
  html_url: z.string(),
  text_matches: z.array(z.object({ fragment: z.string().optional() })).default([]),
});
export type Item = z.infer<typeof itemSchema>;

const pageSchema = z.object({
  total_count: z.int(),
  incomplete_results: z.boolean(),
  items: z.array(itemSchema),
});
export type ResultPage = z.infer<typeof pageSchema> & { hasNext: boolean };

/** GitHub throttles with 403 as well as 429, and a 403 may also be final. */
export function serviceFor(token: string): Partial<ExternalService> {
  return {
    credentials: { authorization: `Bearer ${token}` },
    maxPauseMs: MAX_PAUSE_MS,
    isTransient: (response) => isThrottled(response) || undefined,
    pauseAfter: (response) =>
      isThrottled(response) ? (retryAfterMs(response) ?? untilReset(response) ?? MINUTE_MS) : undefined,
  };
}

export function pathOf(query: string, page: number): string {
  return `/search/code?q=${encodeURIComponent(query)}&per_page=${PER_PAGE}&page=${page}`;
}

/** The link to the next page only says that there is one, so that no response chooses where the token goes. */
export async function* pagesOf(
  github: SourceClient,
  query: string,
  maxPages: number,
  signal: AbortSignal,
): AsyncGenerator<ResultPage> {
  const headers = { accept: ACCEPT, 'x-github-api-version': '2022-11-28' };
  for (let number = 1; ; number++) {
    const response = await github.send({ path: pathOf(query, number), headers, signal });
    const page = pageSchema.safeParse(parseJson(response.body.toString())).data;
    if (!page)
      throw new ExternalError(
        `GitHub at ${github.baseUrl} answered with something other than search results`,
      );
    const hasNext = /rel="next"/.test(headerValue(response, 'link') ?? '');
    yield { ...page, hasNext };
    if (!hasNext || number >= maxPages) return;
    await sleep(Math.min(untilReset(response) ?? 0, MAX_PAUSE_MS), signal);
  }
}

function isThrottled(response: ExternalResponse): boolean {
  if (response.status !== 403) return response.status === 429;
  return (
    (retryAfterMs(response) ?? untilReset(response)) !== undefined ||
    /rate limit/i.test(response.body.toString())
  );
}

/** Applies once the rate limit is used up. It goes by GitHub's clock, which this machine's may not match. */
function untilReset(response: ExternalResponse): number | undefined {
  const reset = Number(headerValue(response, 'x-ratelimit-reset'));
  if (headerValue(response, 'x-ratelimit-remaining') !== '0' || !Number.isFinite(reset)) return undefined;
  return Math.max(0, reset * 1000 - (Date.parse(headerValue(response, 'date') ?? '') || Date.now()));
}
