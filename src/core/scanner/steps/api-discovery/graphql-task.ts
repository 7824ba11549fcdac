import type { HttpResponse } from '../../../platform/net/http-message.js';
import type { Task, Unit } from '../../engine/step.js';
import {
  type Candidate,
  candidateQuotas,
  candidateSchema,
  coverageOfMiss,
  coverageOfReading,
  describeCandidate,
} from '../../web/api/candidate.js';
import { graphqlTemplate } from '../../web/api/graphql-request.js';
import { parseJson } from '../../web/api/json.js';
import type { GraphqlService } from '../../web/api/leads.js';
import { requestOf } from '../../web/requests/request-of.js';
import { graphOf, INTROSPECTION_QUERY, speaksGraphql } from './graphql/introspection.js';
import { readGraph } from './graphql/queries.js';
import { withRealVariables } from './graphql/variables.js';
import { publish } from './publish.js';

/** Asks what may be a GraphQL service for its schema. */
export const graphqlTask: Task<Candidate> = {
  id: 'api_endpoint_discovery.graphql',
  step: 'api_endpoint_discovery',
  input: candidateSchema,
  checks: [],
  concurrency: { total: 16, perHost: 4 },
  describe: describeCandidate,
  quotas: candidateQuotas,

  async run({ url }, unit) {
    let service: GraphqlService = { url, method: unit.plan.submitsForms ? 'POST' : 'GET' };
    let response = await introspect(service, unit);
    if (service.method === 'POST' && response.status === 405) {
      service = { url, method: 'GET' };
      response = await introspect(service, unit);
    }
    const answer = parseJson(response.body.toString());
    if (response.cut && response.body.includes('"__schema"'))
      return unit.cover({ status: 'partial', reason: response.cut });
    if (!speaksGraphql(answer)) return unit.cover(coverageOfMiss(response));

    unit.share({ kind: 'graphql_service', data: service });
    const graph = graphOf(answer);
    if (!graph) {
      return unit.cover({
        status: 'skipped',
        reason: 'The GraphQL service gives no schema; give its queries in a HAR file with --openapi',
      });
    }
    const reading = readGraph(graph, service);
    publish(await withRealVariables(reading.endpoints, unit), unit);
    unit.cover(coverageOfReading(reading));
  },
};

function introspect(service: GraphqlService, unit: Unit): Promise<HttpResponse> {
  return unit.http.send(requestOf(graphqlTemplate(service, INTROSPECTION_QUERY)));
}
