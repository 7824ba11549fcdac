import * as z from 'zod';
import { refusalOf } from '../../../platform/net/errors.js';
import { listSome, plural } from '../../../shared/support/text.js';
import { applicable, type Check, idsOf } from '../../engine/check.js';
import { runsStep } from '../../engine/plan.js';
import type { Task, Unit } from '../../engine/step.js';
import { type App, placeOfApp } from '../../mobile/profile.js';
import { denialFor, isInScope } from '../../web/crawl/frontier.js';
import { visitOf } from '../../web/crawl/visit.js';
import { CONTENT_CHECKS, SETTINGS_CHECKS } from './checks/registry.js';

const inputSchema = z.object({ app: z.string() });

const OLD_BUILD = "The build that was scanned says nothing of today's. Scan the new APK or IPA";
const NOT_CRAWLED = 'In scope, but web_crawl was not chosen';

/** Runs the checks on an app. The app was parsed during planning, and the result is in the plan. */
export const appTask: Task<z.infer<typeof inputSchema>> = {
  id: 'mobile_security.app',
  step: 'mobile_security',
  input: inputSchema,
  checks: idsOf([...SETTINGS_CHECKS, ...CONTENT_CHECKS]),
  concurrency: { total: 1, perHost: 1 },
  collects: true,

  describe: ({ app }) => ({ host: '', place: app }),

  async run({ app: place }, unit) {
    const app = unit.plan.apps.find((one) => placeOfApp(one) === place);
    if (!app || unit.plan.retests) return unit.cover({ status: 'skipped', reason: OLD_BUILD });

    const judge = (checks: readonly Check<App>[], gap: string | null): void => {
      unit.judge(checks, app);
      const outcome =
        gap === null ? ({ status: 'completed' } as const) : ({ status: 'partial', reason: gap } as const);
      unit.cover({ ...outcome, checks: idsOf(applicable(checks, app)) });
    };
    judge(SETTINGS_CHECKS, app.settingsGap);
    judge(CONTENT_CHECKS, app.searchGap);
    listEndpoints(app, unit);
  },
};

/** Those in scope go to the crawl. The others are listed with the flag that would allow them. */
function listEndpoints(app: App, unit: Unit): void {
  const isCrawling = runsStep(unit.plan, 'web_crawl');
  for (const { url: href, entry } of app.endpoints) {
    const [url, foundOn] = [new URL(href), `${placeOfApp(app)}/${entry}`];
    if (!isInScope(url, foundOn, unit)) continue;
    if (isCrawling) unit.share({ kind: 'link', data: visitOf(href, 'found', { depth: 1 }) });
    else unit.observe({ kind: 'refusal', data: refusalOf(href, denialFor(NOT_CRAWLED), foundOn) });
  }

  const hosts = [...new Set(app.endpoints.map(({ url }) => new URL(url).host))];
  const urls = `${app.hasMoreEndpoints ? 'more than ' : ''}${plural(app.endpoints.length, 'URL')}`;
  if (hosts.length > 0) unit.notice(`${app.file} names ${urls}, on ${listSome(hosts, 12)}.`);
}
