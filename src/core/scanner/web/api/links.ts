import { type HttpResponse, headerValue } from '../../../platform/net/http-message.js';
import { atPointer, type Json } from './json.js';
import type { ApiOperation } from './operation.js';
import { isUsable } from './records.js';

interface Exchange {
  described: ApiOperation;
  path: readonly string[];
  response: HttpResponse;
  json: Json | undefined;
}

/** The values that an OpenAPI link hands on. Nothing if the response lacks one of them. */
export function valuesOfLink(
  expressions: Readonly<Record<string, string>>,
  exchange: Exchange,
): Map<string, string> | undefined {
  const values = new Map<string, string>();
  for (const [name, expression] of Object.entries(expressions)) {
    // An expression stands alone, or in braces within a text.
    const parts = expression
      .split(/\{(\$[^{}]*)\}/)
      .map((part) => (part.startsWith('$') ? evaluate(part, exchange) : part));
    const value = parts.join('');
    if (!parts.every((part) => part === '' || isUsable(part)) || !isUsable(value)) return undefined;
    values.set(name.replace(/^(?:path|query)\./, ''), value);
  }
  return values;
}

function evaluate(expression: string, { described, path, response, json }: Exchange): unknown {
  const [, source, name = ''] = /^\$(\w+\.\w+)[.#]?(.*)$/s.exec(expression) ?? [];
  switch (source) {
    case 'response.body':
      return atPointer(json, name);
    case 'response.header':
      return headerValue(response, name.toLowerCase());
    case 'request.path':
      return path[described.path.findIndex((parameter) => parameter.name === name)];
    case 'request.query':
      return response.url.searchParams.get(name);
    case 'request.body':
      return described.operation.body?.type === 'json'
        ? atPointer(described.operation.body.value, name)
        : undefined;
    default:
      return undefined;
  }
}
