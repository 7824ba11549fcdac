import type { Task } from '../../engine/step.js';
import type { HttpReply } from '../../net/http/reply.js';
import { describeCandidate } from '../api-discovery/candidate.js';
import { isUnserved, unservedGap } from '../api-discovery/fetch.js';
import { graphqlOperation } from '../api-discovery/graphql/request.js';
import { listOf, parseJson, recordOf } from '../api-discovery/json.js';
import { type GraphqlService, graphqlServiceSchema } from '../api-discovery/leads.js';
import { evidenceOf } from '../http/evidence.js';
import { requestOf } from '../http/request-of.js';
import { graphqlIntrospection } from './checks/graphql-introspection.js';

const TYPE_NAMES = '{__schema{types{name}}}';

/** Asks a GraphQL service for the names of its types: as a stranger, and then as the user. */
export const introspectionTask: Task<GraphqlService> = {
  id: 'api_security.introspection',
  step: 'api_security',
  input: graphqlServiceSchema,
  checks: [graphqlIntrospection.id],
  isExposure: () => true,
  concurrency: { total: 16, perHost: 4 },
  describe: describeCandidate,

  async run(service, unit) {
    const request = requestOf(graphqlOperation(service, TYPE_NAMES));
    const askers = unit.http.sendsUserHeaders(request.url) ? [true, false] : [true];
    for (const isAnonymous of askers) {
      const reply = await unit.http.send({ ...request, isAnonymous });
      if (isUnserved(reply)) return unit.cover(unservedGap(reply));
      const types = countTypes(reply);
      if (types === 0) continue;

      const repeat = await unit.http.send({ ...request, isAnonymous });
      const summary = `The service lists its ${types} types to ${isAnonymous ? 'anyone' : 'a signed-in user'}`;
      const excerpt = `{"data": {"__schema": {"types": [… ${types} types]}}}`;
      return unit.report(graphqlIntrospection, {
        location: service.url,
        confidence: countTypes(repeat) > 0 ? 'confirmed' : 'likely',
        evidence: evidenceOf(summary, [{ reply, excerpt }], unit.redactor),
      });
    }
  },
};

function countTypes({ body }: HttpReply): number {
  const { data } = recordOf(parseJson(body.toString()));
  return listOf(recordOf(recordOf(data).__schema).types).length;
}
