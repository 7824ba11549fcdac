import * as z from 'zod';
import { hostOf } from '../../../platform/net/host.js';
import type { Task } from '../../engine/step.js';
import { decodeBody } from '../../web/extract/index.js';
import { inlineScriptsOf } from '../../web/extract/inline-scripts.js';
import { SharedResponses } from '../../web/probing/shared-responses.js';
import { pageContextSchema } from './publish.js';
import { CODE_CHECKS, ScriptChecker } from './script-checker.js';

const inputSchema = z.object({
  url: z.string(),
  /** The status that the crawl got. An error page has scripts too. */
  status: z.int(),
  /** The digests of the scripts that another page's unit examines. */
  elsewhere: z.array(z.string()),
  setting: pageContextSchema,
});

/** Examines a page's inline scripts. They are not stored, as they may hold secrets, so it may fetch the page again. */
export const inlineTask: Task<z.infer<typeof inputSchema>> = {
  id: 'js_scan.inline',
  step: 'js_scan',
  input: inputSchema,
  checks: CODE_CHECKS,
  concurrency: { total: 4, perHost: 4 },
  collects: true,

  describe: ({ url }) => ({ host: hostOf(url), place: url }),

  async run({ url, status, elsewhere, setting }, unit) {
    const response = unit.reuse(SharedResponses.of(unit).get(url)) ?? (await unit.http.get(new URL(url)));
    const { scripts, isOverfull } = inlineScriptsOf(decodeBody(response));
    if (response.status !== status || (scripts.length === 0 && !unit.onlyChecks)) {
      unit.cover({
        status: 'failed',
        reason: `The page changed when it was fetched again for its inline scripts (status ${response.status})`,
      });
      return;
    }
    const checker = new ScriptChecker(setting, unit);
    const done = new Set(elsewhere);
    const gap = isOverfull ? `Only the first ${scripts.length} inline scripts were examined` : undefined;
    for (const [index, { text, isCode, digest }] of scripts.entries()) {
      if (done.has(digest)) continue;
      done.add(digest);
      const provenance = { location: url, part: `inline script ${index + 1}`, response };
      if (isCode) await checker.script(text, provenance, true);
      else await checker.data(text, provenance);
    }
    unit.cover(checker.coverage(response.cut ?? gap));
  },
};
