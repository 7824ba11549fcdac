import type { Parameter } from '../../../shared/contracts/observations.js';
import { queryParameters } from '../crawl/frontier.js';
import { ENCODINGS } from '../requests/insertion/encodings.js';
import { fieldsOf, type RequestTemplate } from '../requests/request-template.js';
import { leafNames } from './json.js';

/** The parameters of a request template's query and body. */
export function parametersOf(template: RequestTemplate): Parameter[] {
  const { url, body } = template;
  const named = body?.type === 'raw' ? ENCODINGS.xml.slotsOf(body.text) : fieldsOf(template);
  const names = body?.type === 'json' ? leafNames(body.value) : named.map(({ name }) => name);
  const inBody = [...new Set(names)].map((name): Parameter => ({ name, in: 'body', type: null }));
  return [...queryParameters(new URL(url)), ...inBody];
}
