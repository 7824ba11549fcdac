import type { Parameter } from '../../../shared/contracts/observations.js';
import { queryParameters } from '../crawl/frontier.js';
import type { RequestTemplate } from '../requests/request-template.js';
import { leafNames } from './json.js';

/** The parameters of a request template's query and body. */
export function parametersOf({ url, body }: RequestTemplate): Parameter[] {
  const names = body?.type === 'json' ? leafNames(body.value) : (body?.fields.map(({ name }) => name) ?? []);
  const inBody = [...new Set(names)].map((name): Parameter => ({ name, in: 'body', type: null }));
  return [...queryParameters(new URL(url)), ...inBody];
}
