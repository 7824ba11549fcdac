import { truncate } from '../../../../shared/support/text.js';
import { type Entries, listOf, recordOf, textOf } from '../../../web/api/json.js';
import { BOUNDS } from '../bounds.js';
import type { References } from './references.js';

const MAX_SCHEMES = 10;

/** The schemes that an operation asks for. None with `security: []`, or where `{}` makes them optional. */
export function schemesOf(document: Entries, operation: Entries, parameters: readonly Entries[]): string[] {
  const declared = operation.security ?? document.security;
  if (declared === undefined) {
    const asksByHeader = parameters.some(
      (each) =>
        each.in === 'header' && each.required === true && /^authorization$/i.test(textOf(each.name) ?? ''),
    );
    return asksByHeader ? ['Authorization header'] : [];
  }
  const alternatives = listOf(declared)
    .slice(0, MAX_SCHEMES)
    .map((requirement) => Object.keys(recordOf(requirement)));
  if (alternatives.some((names) => names.length === 0)) return [];
  return [...new Set(alternatives.flat())].slice(0, MAX_SCHEMES).map((name) => truncate(name, 60));
}

/** The headers and query parameters that carry an API key, each as `place name` in lower case. */
export function keyCarriersOf(document: Entries, references: References): Set<string> {
  const schemes = recordOf(recordOf(document.components).securitySchemes ?? document.securityDefinitions);
  const resolved = Object.values(schemes)
    .slice(0, BOUNDS.parameters)
    .map((scheme) => references.resolve(scheme));
  return new Set(resolved.filter(({ type }) => type === 'apiKey').map(carrierOf));
}

export function carrierOf(parameter: Entries): string {
  return `${textOf(parameter.in)} ${textOf(parameter.name)?.toLowerCase()}`;
}
