import type { InputFile } from '../../src/core/shared/contracts/request.js';
import type { Handler, MockResponse } from './servers.js';

export const TOKEN = 'canary-token-5d1e77';
export const SIGNED_IN = [`Authorization: Bearer ${TOKEN}`];

export function json(value: unknown, status = 200): MockResponse {
  return { status, headers: { 'content-type': 'application/json' }, body: JSON.stringify(value) };
}

/** Gives one response to the holder of the token, and another to everyone else. */
export function requiringToken(
  response: MockResponse,
  refusal: MockResponse = json({ error: 'Unauthorized' }, 401),
): Handler {
  return (_url, { headers }) => (headers.authorization === `Bearer ${TOKEN}` ? response : refusal);
}

/** An OpenAPI 3 description whose operations all need a token, unless they say otherwise. */
export function openApi(paths: object, rest: object = {}): object {
  return { openapi: '3.0.3', security: [{ bearer: [] }], paths, ...rest };
}

export function fileOf(document: object | string): InputFile {
  return { name: 'api.json', content: typeof document === 'string' ? document : JSON.stringify(document) };
}

const named = (kind: string, name: string) => ({ kind, name, ofType: null });
const required = (ofType: object) => ({ kind: 'NON_NULL', name: null, ofType });
const listed = (ofType: object) => ({ kind: 'LIST', name: null, ofType });
const field = (name: string, type: object, args: object[] = []) => ({ name, type, args });
const TEXT = named('SCALAR', 'String');
const BOOK = named('OBJECT', 'Book');
const FILTER = named('INPUT_OBJECT', 'Filter');

export const BOOKSHOP = {
  queryType: { name: 'Query' },
  types: [
    {
      kind: 'OBJECT',
      name: 'Query',
      fields: [
        field('book', BOOK, [field('id', required(named('SCALAR', 'ID')))]),
        field('books', listed(BOOK), [field('filter', FILTER), field('after', TEXT)]),
        field('purgeCache', TEXT),
      ],
    },
    { kind: 'OBJECT', name: 'Mutation', fields: [field('addBook', BOOK, [field('title', TEXT)])] },
    { kind: 'OBJECT', name: 'Book', fields: [field('title', TEXT), field('sequel', BOOK)] },
    {
      kind: 'INPUT_OBJECT',
      name: 'Filter',
      inputFields: [
        field('title', TEXT),
        field('genre', named('ENUM', 'Genre')),
        field('or', listed(FILTER)),
      ],
    },
    { kind: 'ENUM', name: 'Genre', enumValues: [{ name: 'POETRY' }] },
  ],
};

/** A GraphQL service that answers introspection with this schema, or refuses it. It notes each query. */
export function graphqlService(schema: object | null, queries: string[] = []): Handler {
  return (url, request, response) => {
    const chunks: Buffer[] = [];
    request.on('data', (chunk: Buffer) => chunks.push(chunk));
    request.on('end', () => {
      const posted = request.method === 'POST' ? JSON.parse(Buffer.concat(chunks).toString()) : {};
      const query: string | null = posted.query ?? url.searchParams.get('query');
      if (query) queries.push(query);
      const message = query ? 'GraphQL introspection is not allowed' : 'Must provide query string.';
      const isAnswered = schema !== null && query?.includes('__schema');
      response.writeHead(isAnswered ? 200 : 400, { 'content-type': 'application/json' });
      response.end(JSON.stringify(isAnswered ? { data: { __schema: schema } } : { errors: [{ message }] }));
    });
    return undefined;
  };
}
