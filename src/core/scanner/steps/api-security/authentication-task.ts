import { destinationOf } from '../../../platform/net/host.js';
import { mediaTypeOf } from '../../../platform/net/http/reply.js';
import { newId, truncate } from '../../../shared/support/text.js';
import type { CoverageNote, Outcome, Task, Unit } from '../../engine/step.js';
import { isBusy } from '../../web/classifier/classify.js';
import { evidenceOf } from '../../web/probing/evidence.js';
import { requestOf } from '../../web/requests/request-of.js';
import type { Operation } from '../../web/requests/request-template.js';
import { isWrite } from '../../web/requests/request-template.js';
import { unservedGap } from '../api-discovery/fetch.js';
import { type Endpoint, endpointSchema } from '../api-discovery/leads.js';
import { parametersOf } from '../api-discovery/parameters.js';
import { Answer } from './answer.js';
import { missingAuthentication } from './checks/missing-authentication.js';
import { isPublicData } from './public-data.js';

const NOT_FOUND = 'Cannot tell: the server answered 404';
const TOO_MANY_MISSES = 3;

/** Calls an operation as a stranger, where its description asks for authentication. */
export const authenticationTask: Task<Endpoint> = {
  id: 'api_security.authentication',
  step: 'api_security',
  input: endpointSchema,
  checks: [missingAuthentication.id],
  isExposure: () => true,
  provesReach: true,
  concurrency: { total: 32, perHost: 6 },

  describe({ operation }) {
    const url = new URL(operation.url);
    return { host: destinationOf(url).host, place: `${operation.method} ${locationOf(operation)}` };
  },

  async run(endpoint, unit) {
    const isPreflight = endpoint.operation.method === 'OPTIONS';
    unit.cover(
      isPreflight ? skipped('Browsers send OPTIONS without credentials') : await examine(endpoint, unit),
    );
  },
};

/** A sample id that no record has is normal; nothing but misses means that the API is elsewhere. */
export function nothingWasFound(outcomes: readonly Outcome[]): string | undefined {
  const misses = outcomes.find(({ reason }) => reason === NOT_FOUND)?.places ?? 0;
  const isAllMissed = misses >= TOO_MANY_MISSES && !outcomes.some(({ status }) => status === 'completed');
  return isAllMissed
    ? 'No operation could be judged, and several answered 404: check the base path in the description'
    : undefined;
}

async function examine(endpoint: Endpoint, unit: Unit): Promise<CoverageNote> {
  const { operation, schemes } = endpoint;
  const probe = await ask(operation, unit, 'stranger');
  recordReply(endpoint, probe, unit);
  if (probe.kind === 'refusal') return { status: 'completed' };
  if (isBusy(probe.reply)) return unservedGap(probe.reply);

  // Only a read can be repeated with the user's credentials at no cost to their data.
  const isRead = !isWrite(operation);
  const canCompare = isRead && unit.http.sendsUserHeaders(probe.reply.url);
  const signedIn = canCompare ? await ask(operation, unit, 'user') : undefined;
  const userGetsData = signedIn?.kind === 'data';
  const isAsForUser = signedIn?.resembles(probe) ?? false;
  const holdsResult = probe.kind === 'data' && !probe.isRemark;
  if (userGetsData && !holdsResult && !isAsForUser) return { status: 'completed' };
  if (probe.reply.status === 404) return skipped(NOT_FOUND);
  if (probe.kind === 'error') {
    return skipped(
      `Cannot tell: the sample request met an error or a redirect (${probe.reply.status}), not a refusal`,
    );
  }
  if (probe.kind === 'page') return skipped('Cannot tell: the reply is a web page, not a result');
  if (isRead && probe.kind === 'empty') return skipped('Cannot tell: the reply holds no data');

  const control = await ask(withUnknownPath(operation), unit, 'stranger', operation);
  if (isBusy(control.reply)) return unservedGap(control.reply);
  if (control.resembles(probe))
    return skipped('Cannot tell: a path that does not exist gets the same answer');

  const repeat = await ask(operation, unit, 'stranger');
  const isAccepted = [201, 202, 204].includes(probe.reply.status);
  const isShown = (holdsResult || isAccepted) && repeat.isServed && (!userGetsData || isAsForUser);
  const summary =
    `${operation.method} is declared to need ${schemes.join(' or ')}, but answered ${probe.reply.status} without ` +
    `credentials, and ${repeat.reply.status} when repeated. A path that does not exist answered differently ` +
    `(${control.reply.status}). The values in the replies are not kept.`;
  const exhibit = ({ reply, outline }: Answer) => ({ reply, excerpt: outline });
  const isPublic = isRead && (await isPublicData(operation, probe.reply, unit));
  const ofOperation = { parameter: operation.method };
  unit.report(missingAuthentication, {
    location: locationOf(operation),
    ...(isPublic
      ? { cause: probe.reply.url.origin, parameter: 'public data', formerly: ofOperation, severity: 'low' }
      : ofOperation),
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
  operation: Operation,
  unit: Unit,
  as: 'stranger' | 'user',
  original = operation,
): Promise<Answer> {
  return new Answer(
    await unit.http.send({
      ...requestOf(operation),
      original: requestOf(original),
      isAnonymous: as === 'stranger',
    }),
  );
}

/** The same request, with the last fixed segment of its path replaced by one that no route has. */
function withUnknownPath(operation: Operation): Operation {
  const url = new URL(operation.url);
  const segments = url.pathname.split('/');
  const isFixed = (text: string, at: number): boolean =>
    text !== '' && !operation.pathInputs.some(({ segment }) => segment === at);
  const fixed = segments.findLastIndex(isFixed);
  const unknown = `parapet-${newId()}`;
  url.pathname = (fixed < 0 ? [...segments, unknown] : segments.with(fixed, unknown)).join('/');
  return { ...operation, url: url.href };
}

function recordReply({ operation, foundOn }: Endpoint, { reply }: Answer, unit: Unit): void {
  const { url, method } = operation;
  const type = mediaTypeOf(reply);
  const seen = { status: reply.status, content_type: type ? truncate(type, 100) : null };
  unit.observe({
    kind: 'url',
    data: { url, method, ...seen, parameters: parametersOf(operation), found_on: foundOn },
  });
}

function locationOf({ url }: Operation): string {
  return url.replace(/\?.*/, '');
}

function skipped(reason: string): CoverageNote {
  return { status: 'skipped', reason };
}
