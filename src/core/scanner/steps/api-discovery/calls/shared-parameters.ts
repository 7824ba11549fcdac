import { type ApiOperation, keyOfRoute, type QueryParameter } from '../../../web/api/operation.js';
import type { RequestTemplate } from '../../../web/requests/request-template.js';
import { BOUNDS } from '../bounds.js';

const MAX_OPERATIONS = { ofParent: 2, ofText: 4, ofOther: 2 };

export const SHARED_REASON =
  'Deduplicated: in a large API, a parameter that many operations share is tested in a few of them';

/** Chooses the operations in which a parameter such as `{owner}` or `page` is probed. */
export class SharedParameters {
  /** The names that were passed over. */
  readonly skipped = new Set<string>();
  private readonly counts = new Map<string, number>();

  constructor(private readonly reads: number) {}

  /** The operation that ends in a parameter always tests it. */
  pathInputsOf({ route, operation }: ApiOperation): RequestTemplate['pathInputs'] {
    const last = route.findLastIndex(Boolean);
    return operation.pathInputs.filter(
      ({ name, segment }) =>
        segment === last || this.take(keyOfRoute(route.slice(0, segment + 1)), name, MAX_OPERATIONS.ofParent),
    );
  }

  optionalOf({ query }: ApiOperation): QueryParameter[] {
    return query.filter(
      ({ name, type, source, isRequired }) =>
        !isRequired &&
        this.take(
          `?${name} ${type}`,
          name,
          MAX_OPERATIONS[type === 'text' && source !== 'choice' ? 'ofText' : 'ofOther'],
        ),
    );
  }

  private take(key: string, name: string, limit: number): boolean {
    const count = (this.counts.get(key) ?? 0) + 1;
    this.counts.set(key, count);
    if (count <= limit || this.reads <= BOUNDS.readsOfSmallApi) return true;
    this.skipped.add(name);
    return false;
  }
}
