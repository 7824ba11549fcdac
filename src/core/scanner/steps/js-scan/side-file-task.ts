import * as z from 'zod';
import { hostOf } from '../../../platform/net/host.js';
import { followRedirects } from '../../../platform/net/http/redirects.js';
import type { HttpResponse } from '../../../platform/net/http-message.js';
import { mediaTypeOf } from '../../../platform/net/http-message.js';
import type { Task, Unit } from '../../engine/step.js';
import { classify } from '../../web/classifier/classify.js';
import { isInScope } from '../../web/crawl/frontier.js';
import { decodeBody } from '../../web/extract/index.js';
import { siteMapOf } from '../../web/site-map/site-map.js';
import { pageContextSchema } from './publish.js';
import { ALL_CHECKS, ScriptChecker } from './script-checker.js';

const MAX_REDIRECTS = 3;
/** One build makes the scripts of a folder, and deploys maps for all or for none. */
const MAX_MISSES = 5;
const WITH_MAPS = 'folders with source maps';

const sideFileSchema = z.object({
  kind: z.enum(['map', 'licence']),
  url: z.string(),
  script: z.string(),
  /** Nothing names the file. */
  isGuess: z.boolean().optional(),
  setting: pageContextSchema,
});
export type SideFile = z.infer<typeof sideFileSchema>;

/** Fetches the source map or the licence file of a script. */
export const sideFileTask: Task<SideFile> = {
  id: 'js_scan.side_file',
  step: 'js_scan',
  input: sideFileSchema,
  checks: ALL_CHECKS,
  // Whatever a source map gave away is withheld with it.
  retest: {
    isExposure: true,
    async whyMoved({ input, fetch }, { isClear }) {
      const isRenamed = isClear && !(await fetch(new URL(input.script)).then(isScript, () => false));
      return isRenamed ? "The file's script is no longer served under that name" : undefined;
    },
  },
  concurrency: { total: 2, perHost: 2 },
  collects: true,

  describe: ({ url, kind }) => ({
    host: hostOf(url),
    place: url,
    identity: `${kind} ${url}`,
  }),

  async run({ kind, url, script, setting, isGuess }, unit) {
    const folder = new URL('.', url).href;
    const misses = `missing source maps of ${folder}`;
    const isHopeless = unit.notes.on(misses).size >= MAX_MISSES && !unit.notes.on(WITH_MAPS).has(folder);
    if (isGuess && isHopeless && !unit.onlyChecks && siteMapOf(new URL(url), unit).isLargeApplication) {
      const reason = `Deduplicated: no source map stands beside ${MAX_MISSES} scripts of this folder`;
      return unit.dismiss({ status: 'skipped', place: `${folder}…`, reason });
    }
    const response = await fetchFollowing(new URL(url), unit);
    if (kind === 'map' && response.status === 200)
      unit.notes.write({ topic: WITH_MAPS, key: folder, value: '' }, Infinity);
    else if (isGuess) unit.notes.write({ topic: misses, key: url, value: '' }, MAX_MISSES);
    if (response.status === 429 || response.status >= 500) {
      unit.cover({ status: 'failed', reason: `The server answered with status ${response.status}` });
      return;
    }
    // A file that is not served is not exposed.
    if (response.status >= 300) return;

    const checker = new ScriptChecker(setting, unit);
    const provenance = { location: response.url.href, belongsTo: script, response };
    const text = decodeBody(response);
    const isPage = mediaTypeOf(response) === 'text/html' && /^\s*</.test(text.slice(0, 500));
    if (kind === 'licence' && !isPage) await checker.data(text, provenance);
    if (kind === 'map') await checker.sourceMap(text, provenance);
    unit.cover(checker.coverage(response.cut));
  },
};

async function fetchFollowing(url: URL, unit: Unit): Promise<HttpResponse> {
  return followRedirects(await unit.http.get(url), {
    maxHops: MAX_REDIRECTS,
    mayFollow: (next, from) => isInScope(next, from.url.href, unit),
    send: (next) => unit.http.get(next, { redirected: true }),
  });
}

export function isScript(response: HttpResponse): boolean {
  return (
    classify(response).code === 'served' && response.status < 300 && mediaTypeOf(response) !== 'text/html'
  );
}
