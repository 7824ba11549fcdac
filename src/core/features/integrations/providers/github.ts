import * as z from 'zod';
import { ExternalError } from '../../../platform/external/errors.js';
import { githubPauseAfter } from '../../../platform/external/github-limits.js';
import {
  escapeMarkdown,
  markdownCodeBlock,
  markdownProse,
} from '../../../results/formats/export/common/escape.js';
import { sleep } from '../../../shared/support/abort.js';
import type { Call, DestinationClient } from './client.js';
import type { IssueState } from './tracker.js';
import { type Block, MAX_PAGES, type Tracker } from './tracker.js';

/** GitHub asks for this pause between requests that change something. */
const PAUSE_MS = 1000;

const issueSchema = z.object({
  number: z.int(),
  html_url: z.url({ protocol: /^https?$/ }),
  state: z.string(),
  body: z.string().nullish(),
  pull_request: z.unknown().optional(),
});
const repositorySchema = z.object({ private: z.boolean(), has_issues: z.boolean() });

export const github: Tracker = {
  async check(client) {
    const repository = await read(client, repositorySchema, { path: '' });
    if (!repository.private)
      throw new ExternalError(
        'The repository is public, so a ticket would publish its flaw. Use a private one.',
      );
    if (!repository.has_issues) throw new ExternalError('The repository has its issues turned off.');
  },

  async create(client, title, blocks) {
    const json = { title: title.replaceAll('@', '@\u2060'), body: markdownOf(blocks) };
    const { number, html_url } = await read(client, issueSchema, { path: '/issues', json });
    return { key: String(number), url: html_url };
  },

  async *changedSince(client, since) {
    const from = since.toISOString().replace(/\.\d+/, '');
    for (let page = 1; page <= MAX_PAGES; page++) {
      const path = `/issues?${new URLSearchParams({ state: 'all', since: from, per_page: '100', page: `${page}` })}`;
      const issues = await read(client, z.array(issueSchema), { path });
      if (issues.length === 0) return;
      yield issues.filter(({ pull_request }) => !pull_request).map(stateOf);
    }
    throw new ExternalError(`More than ${MAX_PAGES} pages of issues have changed.`);
  },

  issue: async (client, key) => stateOf(await read(client, issueSchema, { path: `/issues/${key}` })),

  async comment(client, key, blocks) {
    const json = { body: markdownOf(blocks) };
    await read(client, z.object({ id: z.number() }), { path: `/issues/${key}/comments`, json });
  },

  async reopen(client, key) {
    const call = { method: 'PATCH', path: `/issues/${key}`, json: { state: 'open' } } as const;
    return (await read(client, issueSchema, call)).state === 'open';
  },
};

function stateOf({ number, html_url, state, body }: z.infer<typeof issueSchema>): IssueState {
  return { key: String(number), url: html_url, isClosed: state === 'closed', text: body ?? '' };
}

async function read<Value>(client: DestinationClient, schema: z.ZodType<Value>, call: Call): Promise<Value> {
  if (call.json && new URL(client.setting('api_url')).hostname === 'api.github.com')
    await sleep(PAUSE_MS, client.signal);
  return client.read(schema, client.setting('api_url'), {
    ...call,
    path: `repos/${client.setting('repository')}${call.path}`,
    headers: { accept: 'application/vnd.github+json', 'x-github-api-version': '2022-11-28' },
    pauseAfter: githubPauseAfter,
    credentials: { authorization: `Bearer ${client.setting('token')}` },
  });
}

const MARKDOWN: Record<Block['kind'], (text: string) => string> = {
  heading: (text) => `### ${escapeMarkdown(text)}`,
  // GitHub looks for mentions and references after rendering, when a backslash has gone.
  prose: (text) => markdownProse(text).replace(/\\[@#]/g, '$&<!-- -->'),
  code: markdownCodeBlock,
  link: (url) => `<${url}>`,
};

function markdownOf(blocks: readonly Block[]): string {
  return blocks.map(({ kind, text }) => MARKDOWN[kind](text)).join('\n\n');
}
