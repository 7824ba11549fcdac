import { type RequestTemplate, templateOf } from '../requests/request-template.js';
import { ACCEPT_JSON } from './fetch.js';
import type { Json } from './json.js';
import type { GraphqlService } from './leads.js';

/** A query in the way that the service takes it. */
export function graphqlTemplate(
  { url, method }: GraphqlService,
  query: string,
  variables?: Record<string, Json>,
): RequestTemplate {
  const headers = { accept: ACCEPT_JSON };
  if (method === 'POST') {
    const value: Json = variables ? { query, variables } : { query };
    return templateOf(method, url, { headers, body: { type: 'json', value } });
  }
  const search = new URLSearchParams({
    query,
    ...(variables ? { variables: JSON.stringify(variables) } : {}),
  });
  // Servers with CSRF protection want a content type even here.
  return templateOf(method, `${url}?${search}`, {
    headers: { ...headers, 'content-type': 'application/json' },
  });
}
