import { refusalOf } from '../../../platform/net/errors.js';
import { destinationOf } from '../../../platform/net/host.js';
import type { CrawledUrl } from '../../../shared/contracts/observations.js';
import type { Unit } from '../../engine/step.js';
import type { Endpoint } from '../../web/api/leads.js';
import { parametersOf } from '../../web/api/parameters.js';
import { offer } from '../../web/probing/offer.js';

/** The endpoints read from a description. */
export interface ApiEndpoints {
  endpoints: Endpoint[];
  /** The parts of the description that could not be turned into requests. */
  omissions: string[];
}

/** Lists the endpoints that are in scope and hands them to the other steps. */
export function publish(endpoints: readonly Endpoint[], unit: Unit): void {
  const listed = new Map<string, { data: CrawledUrl; mayBeSent: boolean }>();
  for (const endpoint of endpoints) {
    const { method, url } = endpoint.operation;
    const denial = unit.scope.check(destinationOf(new URL(url)));
    if (denial) {
      unit.observe({ kind: 'refusal', data: refusalOf(url, denial, endpoint.foundOn) });
      continue;
    }
    const template = offer(endpoint.operation, endpoint.foundOn, unit);
    const isSecured = template !== undefined && endpoint.schemes.length > 0;
    if (isSecured) unit.share({ kind: 'secured_operation', data: { ...endpoint, operation: template } });

    // All the queries of a GraphQL service share one URL.
    const key = `${method} ${url}`;
    const entry = listed.get(key) ?? {
      data: { url, method, status: null, content_type: null, parameters: [], found_on: endpoint.foundOn },
      mayBeSent: method === 'GET' || isSecured,
    };
    entry.data.parameters.push(...parametersOf(endpoint.operation));
    listed.set(key, entry);
  }

  for (const { data, mayBeSent } of listed.values()) {
    const parameters = [
      ...new Map(data.parameters.map((each) => [`${each.in} ${each.name}`, each])).values(),
    ];
    const observation = { kind: 'url', data: { ...data, parameters } } as const;
    // A response then takes this entry's place.
    if (mayBeSent) unit.observeProvisionally(observation);
    else unit.observe(observation);
  }
}
