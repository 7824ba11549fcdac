import { destinationOf } from '../../../platform/net/host.js';
import { type HttpResponse, mediaTypeOf } from '../../../platform/net/http-message.js';
import { ANONYMOUS } from '../../../shared/contracts/sign-in.js';
import { newId, truncate } from '../../../shared/support/text.js';
import type { CoverageNote, Outcome, Task, Unit } from '../../engine/step.js';
import { ApiResponse } from '../../web/api/api-response.js';
import { unservedGap } from '../../web/api/fetch.js';
import { type Endpoint, endpointSchema } from '../../web/api/leads.js';
import { parametersOf } from '../../web/api/parameters.js';
import { isBusy } from '../../web/classifier/classify.js';
import { evidenceOf } from '../../web/pages/evidence.js';
import { requestKeyOf, SharedResponses } from '../../web/probing/shared-responses.js';
import { requestOf } from '../../web/requests/request-of.js';
import type { RequestTemplate } from '../../web/requests/request-template.js';
import { isWrite } from '../../web/requests/request-template.js';
import { missingAuthentication } from './checks/registry.js';
import { isOfPublishedRecord, isPublicData } from './public-data.js';

const TOO_MANY_MISSES = 3;

/** Calls an operation as an anonymous user, where its description asks for authentication. */
export const authenticationTask: Task<Endpoint> = {
  id: 'api_security.authentication',
  step: 'api_security',
  input: endpointSchema,
  checks: [missingAuthentication.id],
  retest: { isExposure: true, provesReach: true, needsAcceptedRequest: true },
  concurrency: { total: 32, perHost: 6 },

  describe({ operation: template }) {
    const url = new URL(template.url);
    return { host: destinationOf(url).host, place: `${template.method} ${locationOf(template)}` };
  },

  async run(endpoint, unit) {
    const isPreflight = endpoint.operation.method === 'OPTIONS';
    unit.cover(
      isPreflight ? skipped('Browsers send OPTIONS without credentials') : await examine(endpoint, unit),
    );
  },
};

/** A 404 for a sample id is normal. If every operation gives one, the base path is probably wrong. */
export function nothingWasFound(outcomes: readonly Outcome[]): string | undefined {
  const misses = outcomes.find(({ code }) => code === 'not-found')?.places ?? 0;
  const isAllMissed = misses >= TOO_MANY_MISSES && !outcomes.some(({ status }) => status === 'completed');
  return isAllMissed
    ? 'No operation could be judged, and several answered 404: check the base path in the description'
    : undefined;
}

async function examine(endpoint: Endpoint, unit: Unit): Promise<CoverageNote> {
  const { operation: template, schemes } = endpoint;
  const first = async (): Promise<HttpResponse> => (await ask(template, unit, 'anonymous')).response;
  const key = `${requestKeyOf(template)} ${ANONYMOUS}`;
  const isShared = !unit.onlyChecks && !isWrite(template);
  const probe = new ApiResponse(await (isShared ? SharedResponses.of(unit).response(key, first) : first()));
  recordResponse(endpoint, probe, unit);
  if (probe.kind === 'refusal') return { status: 'completed' };
  if (isBusy(probe.response)) return unservedGap(probe.response);

  // Only a read can be repeated with the user's credentials at no cost to their data.
  const isRead = !isWrite(template);
  const canCompare = isRead && unit.http.sendsUserHeaders(probe.response.url);
  const signedIn = canCompare ? await ask(template, unit, 'user') : undefined;
  const userGetsData = signedIn?.kind === 'data';
  const isAsForUser = signedIn?.resembles(probe) ?? false;
  const holdsResult = probe.kind === 'data' && !probe.isRemark;
  if (userGetsData && !holdsResult && !isAsForUser) return { status: 'completed' };
  if (probe.response.status === 404)
    return { ...skipped('Cannot tell: the server answered 404'), code: 'not-found' };
  if (probe.kind === 'error') {
    return skipped(
      `Cannot tell: the sample request met an error or a redirect (${probe.response.status}), not a refusal`,
    );
  }
  if (probe.kind === 'page') return skipped('Cannot tell: the response is a web page, not a result');
  if (isRead && probe.kind === 'empty') return skipped('Cannot tell: the response holds no data');

  const ofOperation = { parameter: template.method };
  const asPublic = {
    cause: probe.response.url.origin,
    parameter: 'public data',
    formerly: ofOperation,
    severity: 'low',
  } as const;
  const exhibit = ({ response, outline }: ApiResponse) => ({ response, excerpt: outline });
  const declared = `${template.method} is declared to need ${schemes.join(' or ')}, but answered ${probe.response.status} without credentials`;
  if (isRead && endpoint.isBlanket && (await isOfPublishedRecord(template, probe.response, unit))) {
    const summary = `${declared}. It tells of a record whose page the site shows to anyone.`;
    const evidence = evidenceOf(summary, [exhibit(probe)], unit.redactor);
    unit.report(missingAuthentication, { location: locationOf(template), ...asPublic, evidence });
    return { status: 'completed' };
  }

  const control = await ask(withUnknownPath(template), unit, 'anonymous', template);
  if (isBusy(control.response)) return unservedGap(control.response);
  if (control.resembles(probe))
    return skipped('Cannot tell: a path that does not exist gets the same response');

  const repeat = await ask(template, unit, 'anonymous');
  const isAccepted = [201, 202, 204].includes(probe.response.status);
  const isShown = (holdsResult || isAccepted) && repeat.isServed && (!userGetsData || isAsForUser);
  const summary =
    `${declared}, and ${repeat.response.status} when repeated. A path that does not exist answered differently ` +
    `(${control.response.status}). The values in the responses are not kept.`;
  const isPublic = isRead && (await isPublicData(endpoint, probe.response, unit));
  unit.report(missingAuthentication, {
    location: locationOf(template),
    ...(isPublic ? asPublic : ofOperation),
    confidence: isShown ? 'confirmed' : 'likely',
    evidence: evidenceOf(
      isPublic ? `${summary} Nothing private was seen in them.` : summary,
      [exhibit(probe), exhibit(control)],
      unit.redactor,
    ),
  });
  return { status: 'completed' };
}

async function ask(
  template: RequestTemplate,
  unit: Unit,
  as: 'anonymous' | 'user',
  original = template,
): Promise<ApiResponse> {
  return new ApiResponse(
    await unit.http.send({
      ...requestOf(template),
      original: requestOf(original),
      as: as === 'anonymous' ? ANONYMOUS : undefined,
    }),
  );
}

/** The same request, with the last fixed segment of its path replaced by one that no route has. */
function withUnknownPath(template: RequestTemplate): RequestTemplate {
  const url = new URL(template.url);
  const segments = url.pathname.split('/');
  const isFixed = (text: string, at: number): boolean =>
    text !== '' && !template.pathInputs.some(({ segment }) => segment === at);
  const fixed = segments.findLastIndex(isFixed);
  const unknown = `parapet-${newId()}`;
  url.pathname = (fixed < 0 ? [...segments, unknown] : segments.with(fixed, unknown)).join('/');
  return { ...template, url: url.href };
}

function recordResponse(
  { operation: template, foundOn }: Endpoint,
  { response }: ApiResponse,
  unit: Unit,
): void {
  const { url, method } = template;
  const type = mediaTypeOf(response);
  const seen = { status: response.status, content_type: type ? truncate(type, 100) : null };
  unit.observe({
    kind: 'url',
    data: { url, method, ...seen, parameters: parametersOf(template), found_on: foundOn },
  });
}

function locationOf({ url }: RequestTemplate): string {
  return url.replace(/\?.*/, '');
}

function skipped(reason: string): CoverageNote {
  return { status: 'skipped', reason };
}
