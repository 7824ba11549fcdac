import { Kind, parse } from 'graphql/language/index.js';
import type { Pair } from './parameters.js';

type GraphqlKind = 'query' | 'mutation';

const ENVELOPE = /^(?:\d+\.)?(?:query|body|operationName|variables|extensions)(?:$|\.)/;
const DOCUMENT = /^(?:\d+\.)?(?:query|body)$/;
const START_OF_WRITE = /(?:^|[\s,}])(?:mutation|subscription)\b[\s\w,]{0,200}[({@#]/;
const MAX_TOKENS = 50_000;

/** What a GraphQL request does, going by its documents. Undefined for any other request. */
export function graphqlKindOf(pairs: readonly Pair[]): GraphqlKind | undefined {
  const kinds = pairs.flatMap(([name, value]) => (DOCUMENT.test(name) ? [kindOfDocument(value)] : []));
  if (kinds.includes('mutation')) return 'mutation';

  // One of a batch may be stored on the server, where its kind cannot be seen.
  const batched = new Set(pairs.map(([name]) => /^\d*/.exec(name)?.[0]));
  const isWhole = kinds.length === batched.size && pairs.every(([name]) => ENVELOPE.test(name));
  return kinds.length > 0 && isWhole && kinds.every(Boolean) ? 'query' : undefined;
}

/** A subscription counts as a mutation. Text that does not parse is never a query, but a server may still run it. */
export function kindOfDocument(text: string): GraphqlKind | undefined {
  if (!text.includes('{')) return undefined;
  try {
    const operations = parse(text, { noLocation: true, maxTokens: MAX_TOKENS }).definitions.flatMap((node) =>
      node.kind === Kind.OPERATION_DEFINITION ? [node.operation] : [],
    );
    if (operations.length === 0) return undefined;
    return operations.every((operation) => operation === 'query') ? 'query' : 'mutation';
  } catch {
    return START_OF_WRITE.test(text) ? 'mutation' : undefined;
  }
}
