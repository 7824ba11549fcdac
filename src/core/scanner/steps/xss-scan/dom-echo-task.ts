import * as z from 'zod';
import { hostOf } from '../../../platform/net/host.js';
import { idsOf } from '../../engine/check.js';
import type { Task } from '../../engine/step.js';
import { wantedOf } from '../../engine/wanted-checks.js';
import { namedRouteOf, pairsInUrl } from '../../places/route.js';
import { pathShapeOf } from '../../web/pages/shape.js';
import { awaitedBy, placeOf } from '../../web/probing/input-task.js';
import { Probe } from '../../web/probing/probe.js';
import { restoringAfter } from '../../web/probing/restore.js';
import { insertionPointSchema } from '../../web/requests/insertion-points.js';
import { refreshInsertionPoint } from '../../web/requests/refresh-form.js';
import { DOM_CHECKS, findFlawInBrowser, inWatchedTab } from './dom-page.js';
import { failedScriptIn } from './dom-task.js';
import { echoOf } from './dom-trace.js';
import { type Echo, isRendered, type Look, lookWith } from './escape.js';
import { showResponse } from './views.js';

/** A large application's pages are slow to load, and share their scripts. */
const MAX_INPUTS = { small: { inScripts: 40, elsewhere: 12 }, large: { inScripts: 8, elsewhere: 4 } };

const inputSchema = z.object({ input: insertionPointSchema, isInScript: z.boolean(), isLarge: z.boolean() });

/** Opens the response to a probe, whose scripts may turn what the server has escaped well into markup or code. */
export const domEchoTask: Task<z.infer<typeof inputSchema>> = {
  id: 'xss_scan.dom-echo',
  step: 'xss_scan',
  input: inputSchema,
  checks: idsOf(DOM_CHECKS),
  hasRoutes: true,
  retest: {
    needsAcceptedRequest: true,
    whyInconclusive: failedScriptIn,
    refresh: async (echo, client) => ({ ...echo, input: await refreshInsertionPoint(echo.input, client) }),
  },
  priority: 'late',
  usesBrowser: true,
  concurrency: { total: 2, perHost: 1 },
  describe: ({ input, isInScript, isLarge }) => {
    const { method, url } = input.operation;
    return {
      host: hostOf(url),
      place: placeOf(input),
      identity: [
        method,
        pathShapeOf(new URL(url)),
        isLarge ? isInScript : namedRouteOf(pairsInUrl(url), input.name),
        input.name,
      ].join(),
      waitsFor: awaitedBy(input.operation),
    };
  },
  quotas({ input, isInScript, isLarge }) {
    const limit = MAX_INPUTS[isLarge ? 'large' : 'small'][isInScript ? 'inScripts' : 'elsewhere'];
    const reason = `The browser follows only ${limit} inputs that pages repeat ${isInScript ? 'in' : 'outside'} their scripts`;
    return [{ place: `${new URL(input.operation.url).origin}/…`, limit, reason }];
  },

  async run({ input }, unit) {
    const { url } = input.operation;
    const probe = new Probe(input, unit);
    const show = showResponse(input, probe);
    await inWatchedTab(unit, (tab) =>
      restoringAfter([input.operation], unit, async () => {
        const look: Look = async (value, marker) => {
          const probed = await show(value);
          const { response } = probed;
          if (!isRendered(probed))
            return { marker, reflections: [], exhibit: { response }, proofOf: () => undefined };
          return echoOf(
            marker,
            await tab.trace(url, { address: response.url, values: {} }, [marker], response),
          );
        };
        const { response: ordinary } = await probe.baseline();
        const control = await lookWith(look, (marker) => marker);
        const found = await findFlawInBrowser(wantedOf(DOM_CHECKS, unit), look, control, 'the response');
        if (!found) return probe.doubtRefusals(idsOf(DOM_CHECKS));
        const detection = probe.found(found.proof);
        unit.report(found.check, {
          ...detection,
          ordinary,
          route: namedRouteOf(pairsInUrl(url), input.name),
          evidence: { ...detection.evidence, command: null },
        });
      }),
    );
  },
};

/** Whether a value stands where a script is likely to take it from. Within a link, it only leads back to the server. */
export function isWithinReach({ marker, reflections }: Echo): boolean {
  return reflections.some((reflection) => {
    const text = 'code' in reflection ? reflection.code : 'value' in reflection ? reflection.value : marker;
    const isInUrl = new RegExp(`[?&;/][\\w.%[\\]-]*(?:=|%3D)${marker}`, 'gi');
    return text.replace(isInUrl, '').toLowerCase().includes(marker);
  });
}
