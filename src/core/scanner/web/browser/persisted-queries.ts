import type { HttpRequest, HttpResponse } from '../../../platform/net/http-message.js';
import { bodyPairsOf } from '../../../platform/net/writes/parameters.js';

const NOT_FOUND = {
  errors: [{ message: 'PersistedQueryNotFound', extensions: { code: 'PERSISTED_QUERY_NOT_FOUND' } }],
};

/**
 * A GraphQL client may send only the hash of its document, which could be a mutation's. Told that the hash is
 * unknown, it sends the document itself, and that can be judged.
 */
export function askForQueryText(request: HttpRequest): HttpResponse | undefined {
  const names = bodyPairsOf(request).map(([name]) => name);
  if (!names.includes('extensions.persistedQuery.sha256Hash') || names.includes('query')) return undefined;
  return {
    url: request.url,
    status: 200,
    headers: { 'content-type': 'application/json' },
    request,
    elapsedMs: 0,
    body: Buffer.from(JSON.stringify(NOT_FOUND)),
    cut: null,
    userHeaders: [],
  };
}
