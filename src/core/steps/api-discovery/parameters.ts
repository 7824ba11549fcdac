import type { Parameter } from '../../contracts/observations.js';
import type { Operation } from '../http/operation.js';
import { queryParameters } from '../web-crawl/frontier.js';
import { leafNames } from './json.js';

/** The inputs of an operation's query and body. */
export function parametersOf({ url, body }: Operation): Parameter[] {
  const names = body?.type === 'json' ? leafNames(body.value) : (body?.fields.map(({ name }) => name) ?? []);
  const inBody = [...new Set(names)].map((name): Parameter => ({ name, in: 'body', type: null }));
  return [...queryParameters(new URL(url)), ...inBody];
}
