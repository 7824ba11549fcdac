import { destinationOf } from '../../../platform/net/host.js';
import type { Scope } from '../../../platform/net/scope.js';
import { ParapetError } from '../../../shared/support/errors.js';
import type { Plan } from '../../engine/plan.js';
import type { Description } from '../../web/api/description.js';
import { readHar } from './har/read.js';
import { recordedRequests, unknownMethodsIn } from './har/recording.js';
import { Bundle } from './openapi/bundle.js';
import { RECORDED_SERVERS, readOpenApi, rebased } from './openapi/read.js';
import { openApiOfCollection } from './postman/convert.js';
import type { ApiEndpoints } from './publish.js';

export const ANY_ORIGIN = 'http://parapet.invalid';

/** A description that the user gave, in whichever format. */
export class GivenDescription {
  /** For a collection, the OpenAPI description that it becomes. */
  readonly bundle: Bundle;
  readonly servedAt: URL | null;
  /** What was left out of a collection. */
  private readonly omissions: string[];
  readonly notices: string[];
  readonly isInScope = (url: URL): boolean => !this.scope.check(destinationOf(url));

  constructor(
    private readonly description: Description,
    location: URL,
    { targets, apiValues }: Pick<Plan, 'targets' | 'apiValues'>,
    private readonly scope: Pick<Scope, 'check'>,
    environments: readonly unknown[] = [],
  ) {
    const { format, document } = description;
    if (format === 'postman environment')
      throw new ParapetError('it is a Postman environment, which needs its collection beside it');
    const target = targets.find((text) => /^https?:/.test(text))?.replace(/\?.*/s, '') ?? ANY_ORIGIN;
    const surroundings = { environments, given: apiValues, target, isInScope: this.isInScope };
    const converted = format === 'postman' ? openApiOfCollection(document, surroundings) : undefined;
    this.omissions = converted?.omissions ?? [];
    this.notices = converted?.notices ?? [];
    this.bundle = new Bundle(converted?.document ?? (format === 'har' ? {} : document), location);
    this.servedAt = location.protocol === 'file:' ? null : location;
  }

  /** Its request templates, with the target in place of an origin that it names. */
  readFor(origin: string): ApiEndpoints {
    const { description, bundle, servedAt, isInScope } = this;
    if (description.format === 'har') {
      const { endpoints, omissions } = readHar(recordedRequests(description.document), origin, isInScope);
      return { endpoints, omissions: [...unknownMethodsIn(description.document), ...omissions] };
    }
    const { endpoints, omissions } = readOpenApi(bundle, {
      home: servedAt ?? new URL(origin),
      foundOn: servedAt?.href ?? null,
      chooseBase: (servers) =>
        (bundle.main[RECORDED_SERVERS] ? servers.find(isInScope) : undefined) ?? rebased(servers, origin),
    });
    return { endpoints, omissions: [...this.omissions, ...omissions] };
  }
}
