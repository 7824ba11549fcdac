import * as z from 'zod';
import type { ExternalService } from '../../../platform/external/client.js';
import { ExternalError } from '../../../platform/external/errors.js';
import { githubPauseAfter, untilReset } from '../../../platform/external/github-limits.js';
import type { SourceClient } from '../../../platform/external/sources.js';
import { headerValue } from '../../../platform/net/http-message.js';
import { MINUTE_MS } from '../../../shared/catalogue/units.js';
import { parseJson } from '../../../shared/readers/parse-json.js';
import { sleep } from '../../../shared/support/abort.js';

export const PER_PAGE = 100;
export const ACCEPT = 'application/vnd.github.text-match+json';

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

export function serviceFor(token: string): Partial<ExternalService> {
  return {
    credentials: { authorization: `Bearer ${token}` },
    maxPauseMs: MAX_PAUSE_MS,
    isTransient: (response) => githubPauseAfter(response) !== undefined || undefined,
    pauseAfter: githubPauseAfter,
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
