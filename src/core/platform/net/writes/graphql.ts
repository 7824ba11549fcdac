import type { Pair } from './parameters.js';

const ENVELOPE = /^(?:\d+\.)?(?:query|body|operationName|variables|extensions)(?:$|\.)/;
const DOCUMENT = /^(?:\d+\.)?(?:query|body)$/;
const STRING_OR_COMMENT = /"""[\s\S]*?(?:"""|$)|"(?:[^"\\\n]|\\.)*"?|#.*/g;
const DEFINITION = /^[\s,]*(?:(?:query|mutation|subscription|fragment)\b[^{]*)?\{[\s,]*(?:[a-z_]|\.\.\.)/i;

/** What a GraphQL request does, going by its documents. Undefined for any other request. */
export function graphqlKindOf(pairs: readonly Pair[]): 'query' | 'mutation' | undefined {
  const documents = pairs.flatMap(([name, value]) =>
    DOCUMENT.test(name) ? [value.replace(STRING_OR_COMMENT, '""')] : [],
  );
  const isDocument = (text: string): boolean => DEFINITION.test(text.replace(/^(?:\s*"")+/, ''));
  if (documents.some((text) => isDocument(text) && /\b(?:mutation|subscription)\b/.test(topLevelOf(text))))
    return 'mutation';

  // One of a batch may be stored on the server, where its kind cannot be seen.
  const batched = new Set(pairs.map(([name]) => /^\d*/.exec(name)?.[0]));
  const isWhole = documents.length === batched.size && pairs.every(([name]) => ENVELOPE.test(name));
  return documents.length > 0 && isWhole && documents.every(isDocument) ? 'query' : undefined;
}

/** Without selections and arguments, where a field or a variable may well be called `subscription`. */
function topLevelOf(document: string): string {
  let depth = 0;
  return document.replace(/[{(]|[})]|[^{}()]+/g, (piece) => {
    if (piece === '{' || piece === '(') depth++;
    else if (piece === '}' || piece === ')') depth = Math.max(0, depth - 1);
    else if (depth === 0) return piece;
    return ' ';
  });
}
