import { mediaTypeOf, type ResponseHead } from '../../../platform/net/http-message.js';
import type { CrawledUrl } from '../../../shared/contracts/observations.js';
import { groupBy } from '../../../shared/support/group.js';
import { truncate } from '../../../shared/support/text.js';
import type { Unit } from '../../engine/step.js';
import type { Endpoint } from '../../web/api/leads.js';
import type { ApiOperation } from '../../web/api/operation.js';
import { parametersOf } from '../../web/api/parameters.js';
import { isInScope } from '../../web/crawl/frontier.js';
import { offer } from '../../web/probing/offer.js';
import type { RequestTemplate } from '../../web/requests/request-template.js';

/** The endpoints read from a description. */
export interface ApiEndpoints {
  endpoints: (Endpoint | ApiOperation)[];
  /** The parts of the description that could not be turned into requests. */
  omissions: string[];
}

/** Lists the endpoints that are in scope and hands them to the other steps, without calling them. */
export function publish(endpoints: readonly Endpoint[], unit: Unit): void {
  const inScope = endpoints.filter(({ operation, foundOn }) =>
    isInScope(new URL(operation.url), foundOn, unit),
  );
  // All the queries of a GraphQL service share one URL.
  for (const alike of groupBy(inScope, ({ operation }) => `${operation.method} ${operation.url}`).values()) {
    const [{ operation, foundOn }] = alike as [Endpoint];
    let mayBeSent = operation.method === 'GET';
    for (const endpoint of alike) {
      const template = offer(endpoint.operation, endpoint.foundOn, unit);
      if (template) shareIfSecured({ ...endpoint, operation: template }, unit);
      mayBeSent ||= template !== undefined && endpoint.schemes.length > 0;
    }
    const observation = {
      kind: 'url',
      data: entryOf(
        operation,
        foundOn,
        alike.map((one) => one.operation),
      ),
    } as const;
    // A response then takes this entry's place.
    if (mayBeSent) unit.observeProvisionally(observation);
    else unit.observe(observation);
  }
}

export function shareIfSecured({ operation, schemes, isBlanket, foundOn }: Endpoint, unit: Unit): void {
  if (schemes.length > 0)
    unit.share({ kind: 'secured_operation', data: { operation, schemes, isBlanket, foundOn } });
}

/** Lists a request with what it was answered, and with all the parameters that its sample has. */
export function listRequest(
  template: RequestTemplate,
  foundOn: string | null,
  unit: Unit,
  head: Omit<ResponseHead, 'url'> | undefined,
  sample: RequestTemplate,
): void {
  const data = entryOf(template, foundOn, [sample]);
  if (!head) unit.observeProvisionally({ kind: 'url', data });
  else {
    const type = mediaTypeOf({ ...head, url: new URL(template.url) });
    unit.observe({
      kind: 'url',
      data: { ...data, status: head.status, content_type: type ? truncate(type, 100) : null },
    });
  }
}

function entryOf(
  { method, url }: RequestTemplate,
  foundOn: string | null,
  samples: readonly RequestTemplate[],
): CrawledUrl {
  const parameters = new Map(samples.flatMap(parametersOf).map((each) => [`${each.in} ${each.name}`, each]));
  return {
    url,
    method,
    status: null,
    content_type: null,
    parameters: [...parameters.values()],
    found_on: foundOn,
  };
}
