import type { HttpResponse } from '../../../platform/net/http-message.js';
import { ANONYMOUS } from '../../../shared/contracts/sign-in.js';
import type { Task } from '../../engine/step.js';
import { describeCandidate } from '../../web/api/candidate.js';
import { unservedGap } from '../../web/api/fetch.js';
import { graphqlTemplate } from '../../web/api/graphql-request.js';
import { type Entries, listOf, parseJson, recordOf } from '../../web/api/json.js';
import { type GraphqlService, graphqlServiceSchema } from '../../web/api/leads.js';
import { isBusy } from '../../web/classifier/classify.js';
import { evidenceOf } from '../../web/pages/evidence.js';
import { requestOf } from '../../web/requests/request-of.js';
import { graphqlIntrospection } from './checks/registry.js';

const TYPE_NAMES = '{__schema{types{name}}}';

/** Asks a GraphQL service for the names of its types: as an anonymous user, and then signed in. */
export const introspectionTask: Task<GraphqlService> = {
  id: 'api_security.introspection',
  step: 'api_security',
  input: graphqlServiceSchema,
  checks: [graphqlIntrospection.id],
  retest: { isExposure: true, provesReach: true },
  concurrency: { total: 16, perHost: 4 },
  describe: describeCandidate,

  async run(service, unit) {
    const request = requestOf(graphqlTemplate(service, TYPE_NAMES));
    const askers = unit.http.sendsUserHeaders(request.url) ? [ANONYMOUS, undefined] : [ANONYMOUS];
    for (const as of askers) {
      const response = await unit.http.send({ ...request, as });
      if (isBusy(response)) return unit.cover(unservedGap(response));
      const types = countTypes(response);
      if (types === 0) continue;

      const repeat = await unit.http.send({ ...request, as });
      const summary = `The service lists its ${types} types to ${as === ANONYMOUS ? 'anyone' : 'a signed-in user'}`;
      const excerpt = `{"data": {"__schema": {"types": [… ${types} types]}}}`;
      return unit.report(graphqlIntrospection, {
        location: service.url,
        confidence: countTypes(repeat) > 0 ? 'confirmed' : 'likely',
        evidence: evidenceOf(summary, [{ response, excerpt }], unit.redactor),
      });
    }
    // A service that has only turned introspection off still answers this.
    const control =
      unit.onlyChecks && (await unit.http.send(requestOf(graphqlTemplate(service, '{__typename}'))));
    if (control && !('__typename' in dataOf(control)))
      unit.cover({
        status: 'partial',
        reason: 'Even an ordinary query gets no result, so the service may not have been reached',
      });
  },
};

function dataOf({ body }: HttpResponse): Entries {
  return recordOf(recordOf(parseJson(body.toString())).data);
}

function countTypes(response: HttpResponse): number {
  return listOf(recordOf(dataOf(response).__schema).types).length;
}
