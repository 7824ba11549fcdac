import * as z from 'zod';
import { hostOf } from '../../../platform/net/host.js';
import { type HttpResponse, headerValue, isRedirect } from '../../../platform/net/http-message.js';
import type { Task, Unit } from '../../engine/step.js';
import { holdsCredential } from '../../secrets/credentials.js';
import { scriptCacheOf } from '../../web/browser/script-cache.js';
import { classify } from '../../web/classifier/classify.js';
import { isInScope } from '../../web/crawl/frontier.js';
import { visitOf } from '../../web/crawl/visit.js';
import { decodeBody } from '../../web/extract/index.js';
import { resolveUrl } from '../../web/pages/resolve-url.js';
import { type PageContext, pageContextSchema } from './publish.js';
import { ALL_CHECKS, ScriptChecker } from './script-checker.js';
import { isScript, type SideFile, sideFileTask } from './side-file-task.js';
import { mapReferenceIn } from './source-map.js';

const LICENCE_NOTE = /licen[cs]e information,? (?:please )?see (\S{1,500}?\.txt)/i;
const STARTS_AS_PAGE = /^\s*<(?:!doctype|html|head|body)/i;

const inputSchema = z.object({ url: z.string(), setting: pageContextSchema });

/** Fetches and examines one script file. */
export const scriptTask: Task<z.infer<typeof inputSchema>> = {
  id: 'js_scan.script',
  step: 'js_scan',
  input: inputSchema,
  checks: ALL_CHECKS,
  // Each may hold megabytes, and they are parsed one at a time in any case.
  concurrency: { total: 2, perHost: 2 },
  collects: true,
  retest: {
    // Every build gives its bundles new names, and some sites answer the old name with a page.
    whyMoved({ responses: [first] }, { isClear, reach }) {
      if (!first || isScript(first) || (reach === 'reached' && isClear)) return undefined;
      const { code } = classify(first);
      const isSiteDown =
        (reach === 'blocked' && code !== 'served') || (reach === 'withdrawn' && code !== 'refused');
      return isSiteDown ? undefined : 'The script is no longer served under that name';
    },
  },

  describe: ({ url }) => ({ host: hostOf(url), place: url }),

  async run({ url, setting }, unit) {
    const response =
      unit.reuse(scriptCacheOf(unit).get(new URL(url))) ??
      (await unit.http.get(new URL(url), { pageLoad: {} }));
    if (isRedirect(response)) {
      unit.share({
        kind: 'link',
        data: visitOf(url, 'found', { foundOn: setting.page, depth: setting.depth }),
      });
      unit.cover({ status: 'skipped', reason: 'The script redirects, so the crawl follows it' });
      return;
    }
    const text = decodeBody(response);
    if (response.status >= 300 || STARTS_AS_PAGE.test(text.slice(0, 500))) {
      unit.cover({ status: 'failed', reason: `The response is not a script (status ${response.status})` });
      return;
    }
    const checker = new ScriptChecker(setting, unit);
    await checker.script(text, { location: url, response });
    enqueueSideFiles(text, response, setting, unit);
    unit.cover(checker.coverage(response.cut));
  },
};

function enqueueSideFiles(text: string, response: HttpResponse, setting: PageContext, unit: Unit): void {
  const script = response.url.href;
  const enqueue = (kind: SideFile['kind'], reference: string | undefined, isGuess = false): void => {
    const url = reference && !reference.startsWith('data:') ? resolveUrl(reference, response.url) : undefined;
    if (!url || holdsCredential(url.href) || !isInScope(url, script, unit)) return;
    unit.enqueue(sideFileTask, { kind, url: url.href, script, setting, isGuess });
  };
  const named =
    headerValue(response, 'sourcemap') ?? headerValue(response, 'x-sourcemap') ?? mapReferenceIn(text);
  // A build that leaves out the comment often still deploys the map beside the script.
  const beside = /\.[cm]?js$/.test(response.url.pathname)
    ? `${response.url.origin}${response.url.pathname}.map`
    : undefined;
  enqueue('map', named ?? beside, named === undefined);
  enqueue('licence', LICENCE_NOTE.exec(text)?.[1]);
}
