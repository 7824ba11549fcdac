import * as z from 'zod';
import { destinationOf, hostOf } from '../../../platform/net/host.js';
import { followRedirects } from '../../../platform/net/http/redirects.js';
import type { HttpResponse } from '../../../platform/net/http-message.js';
import { mediaTypeOf } from '../../../platform/net/http-message.js';
import { ANONYMOUS } from '../../../shared/contracts/sign-in.js';
import { decodeFile } from '../../../shared/readers/decode-file.js';
import { idsOf } from '../../engine/check.js';
import type { Task, Unit } from '../../engine/step.js';
import { ACCEPT_JSON, isSuccess, unservedGap } from '../../web/api/fetch.js';
import { isBusy } from '../../web/classifier/classify.js';
import { evidenceOf } from '../../web/pages/evidence.js';
import { LINK_CHECKS } from './checks/registry.js';
import { ANDROID_PATH, type LinkFile, statementsIn } from './link-file.js';

const inputSchema = z.object({ url: z.string() });

/** Asks for an app-link file as a device does, without credentials. */
export const linksTask: Task<z.infer<typeof inputSchema>> = {
  id: 'mobile_security.links',
  step: 'mobile_security',
  input: inputSchema,
  checks: idsOf(LINK_CHECKS),
  retest: { isExposure: true },
  concurrency: { total: 16, perHost: 2 },

  describe: ({ url }) => ({ host: hostOf(url), place: url }),

  async run({ url: href }, unit) {
    const url = new URL(href);
    const first = await ask(url, unit, false);
    const response = await followRedirects(first, {
      maxHops: 1,
      mayFollow: (next) => next.pathname.startsWith(url.pathname) && !unit.scope.check(destinationOf(next)),
      send: (next) => ask(next, unit, true),
    });
    if (isBusy(response)) return unit.cover(unservedGap(response));

    const text = decodeFile(response.body);
    const statements = statementsIn(url.pathname, text);
    if (!statements) {
      // In a retest, a missing file is a conclusive result.
      const isAnswer = unit.onlyChecks !== undefined && isSuccess(first);
      return unit.cover(
        isAnswer ? { status: 'completed' } : { status: 'skipped', reason: 'No app-link file is served' },
      );
    }
    if (response.cut) return unit.cover({ status: 'partial', reason: response.cut });

    const file: LinkFile = {
      url,
      apps: statements.apps,
      faults: [...faultsOfDelivery(first, response), ...statements.faults],
      evidence: (summary) =>
        evidenceOf(
          summary,
          [{ response: first, excerpt: first === response ? text : undefined }],
          unit.redactor,
        ),
    };
    unit.judge(LINK_CHECKS, file);
  },
};

function ask(url: URL, unit: Unit, redirected: boolean): Promise<HttpResponse> {
  const request = { url, headers: { accept: ACCEPT_JSON }, as: ANONYMOUS };
  return unit.http.send(request, { wantsBody: isSuccess, redirected });
}

function faultsOfDelivery(first: HttpResponse, last: HttpResponse): string[] {
  // Devices ask over HTTPS alone, and so never meet this redirect.
  const isUpgrade =
    first.url.protocol === 'http:' &&
    last.url.protocol === 'https:' &&
    first.url.hostname === last.url.hostname;
  const type = mediaTypeOf(last);
  const isMistyped = first.url.pathname === ANDROID_PATH && type !== 'application/json';
  return [
    ...(first === last || isUpgrade ? [] : ['it lies behind a redirect, which devices do not follow']),
    ...(isMistyped ? [`it is served as ${type ?? 'no type'}, and Android takes only application/json`] : []),
  ];
}
