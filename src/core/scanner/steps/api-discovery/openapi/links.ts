import { type Entries, keyInPointer, recordOf, textOf } from '../../../web/api/json.js';
import type { ApiOperation } from '../../../web/api/operation.js';
import { BOUNDS } from '../bounds.js';
import type { References } from './references.js';

/**
 * The links of an operation's successful responses.
 * @param ids By `operationId`: the method and path of each operation.
 */
export function linksOf(
  operation: Entries,
  ids: ReadonlyMap<unknown, string>,
  references: References,
): ApiOperation['links'] {
  return Object.entries(recordOf(operation.responses))
    .filter(([status]) => /^(?:2|default$)/.test(status))
    .flatMap(([, response]) => Object.values(recordOf(references.resolve(response).links)))
    .slice(0, BOUNDS.parameters)
    .flatMap((node) => {
      const { operationId, operationRef, parameters } = references.resolve(node);
      const to = operationId === undefined ? idAt(textOf(operationRef) ?? '') : ids.get(operationId);
      const values = Object.entries(recordOf(parameters))
        .slice(0, BOUNDS.parameters)
        .flatMap(([name, value]) => (typeof value === 'object' ? [] : [[name, String(value)]]));
      return to === undefined ? [] : [{ to, values: Object.fromEntries(values) }];
    });
}

/** From a pointer such as `#/paths/~1orders~1{id}/get`. */
function idAt(reference: string): string | undefined {
  const [, path, method] = /#\/paths\/([^/]+)\/(\w+)$/.exec(reference) ?? [];
  return path && method && `${method.toUpperCase()} ${keyInPointer(path)}`;
}
