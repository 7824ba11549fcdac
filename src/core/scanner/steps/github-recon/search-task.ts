import * as z from 'zod';
import { ExternalError } from '../../../platform/external/errors.js';
import { openSource } from '../../../platform/external/sources.js';
import { formatNumber } from '../../../shared/catalogue/units.js';
import type { Evidence } from '../../../shared/contracts/finding.js';
import { forEachConcurrently } from '../../../shared/support/semaphore.js';
import { plural, shellQuote } from '../../../shared/support/text.js';
import { discoverName } from '../../dns/discover-name.js';
import { applicable, idsOf } from '../../engine/check.js';
import type { CoverageNote, Task } from '../../engine/step.js';
import { MENTION_CHECKS } from './checks/registry.js';
import { ACCEPT, pagesOf, pathOf, type ResultPage, serviceFor } from './code-search.js';
import { type Mention, mentionIn } from './mention.js';
import type { Results } from './results.js';

/** GitHub quotes only the lines around what was searched for, so these bring the lines with secrets. */
const TELLING_WORDS = ['password', 'secret', 'token'];
/** GitHub gives no more than ten. */
const PAGES = { general: 10, narrowed: 2 };
const MAX_DOMAINS = 20;
const LOOKUPS_AT_ONCE = 16;
const MAX_FILES_SHOWN = 50;

const NO_TOKEN = 'GitHub searches code only with a token. Put yours in PARAPET_GITHUB_TOKEN';
const TIMED_OUT = "GitHub's search timed out, and gave only some of its results";

const inputSchema = z.object({ domain: z.string(), word: z.string().nullable() });
type Input = z.infer<typeof inputSchema>;

export const searchTask: Task<Input> = {
  id: 'github_recon.search',
  step: 'github_recon',
  input: inputSchema,
  checks: idsOf(MENTION_CHECKS),
  concurrency: { total: 1, perHost: 1 },
  collects: true,

  describe: (input) => ({ host: '', place: `GitHub: ${queryOf(input)}` }),

  quotas: ({ word }) =>
    word === null
      ? [
          {
            place: 'Further domains',
            reason: `One scan searches for ${MAX_DOMAINS} domains`,
            limit: MAX_DOMAINS,
          },
        ]
      : [],

  async run(input, unit) {
    const { domain, word } = input;
    const token = unit.plan.github?.token;
    if (token === undefined) return unit.cover({ status: 'skipped', reason: NO_TOKEN });
    const github = await openSource('github', domain, unit, serviceFor(token));
    if ('skipped' in github) return unit.cover({ status: 'skipped', reason: github.skipped });

    const query = queryOf(input);
    const mentions: Mention[] = [];
    let last: ResultPage | undefined;
    let read = 0;
    let outcome: CoverageNote = { status: 'completed' };
    try {
      for await (last of pagesOf(github, query, word ? PAGES.narrowed : PAGES.general, unit.signal)) {
        read += last.items.length;
        mentions.push(...last.items.flatMap((item) => mentionIn(item, domain) ?? []));
        if (last.incomplete_results) outcome = { status: 'partial', reason: TIMED_OUT };
      }
    } catch (error) {
      if (!last || !(error instanceof ExternalError)) throw error;
      outcome = { status: 'partial', reason: error.message };
    }

    const url = github.baseUrl + pathOf(query, 1);
    const results: Results = {
      domain,
      mentions,
      isGeneral: word === null,
      evidence: (summary, shown) => evidenceOf(summary, url, shown),
    };
    const checks = idsOf(applicable(MENTION_CHECKS, results));
    unit.judge(MENTION_CHECKS, results);
    unit.cover({ ...outcome, checks });
    if (
      outcome.status === 'completed' &&
      last &&
      (last.hasNext || (read >= 1000 && last.total_count > read))
    ) {
      const reason = `Only the first ${formatNumber(read)} of ${plural(last.total_count, 'result')} were read`;
      unit.cover({ status: 'skipped', place: `GitHub: further results of ${query}`, reason, checks });
    }
    const hosts = new Set(unit.onlyChecks ? [] : mentions.flatMap((mention) => mention.hosts));
    await forEachConcurrently([...hosts], LOOKUPS_AT_ONCE, (host) => discoverName(host, 'GitHub', unit));
    if (word === null && read > 0)
      for (const next of TELLING_WORDS) unit.enqueue(searchTask, { domain, word: next });
  },
};

function queryOf({ domain, word }: Input): string {
  return word === null ? `"${domain}"` : `"${domain}" ${word}`;
}

function evidenceOf(summary: string, url: string, shown: readonly Mention[]): Evidence {
  const files = shown.slice(0, MAX_FILES_SHOWN).map((mention) => mention.url);
  return {
    summary,
    exchanges: [{ request: `GET ${url}`, response: files.join('\n') }],
    command: `curl -s -H "Authorization: Bearer $PARAPET_GITHUB_TOKEN" -H 'Accept: ${ACCEPT}' ${shellQuote(url)}`,
  };
}
