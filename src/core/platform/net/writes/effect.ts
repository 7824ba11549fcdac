import { NEVER_SENT, type WriteReason } from '../../../shared/catalogue/writes.js';
import type { HttpRequest } from '../http-message.js';
import { queryOf } from '../query.js';
import { graphqlKindOf } from './graphql.js';
import { bodyPairsOf, namesAction, type Pair } from './parameters.js';
import { destructionAt, namesIn, signOfUrl, type UrlContext } from './url-signs.js';
import { destructionIn, gravityIn, MAX_COMMAND_WORDS, saysItShows } from './words.js';

const SAFE_METHODS = ['GET', 'HEAD', 'OPTIONS', 'TRACE'];
const METHOD_OVERRIDES = ['x-http-method-override', 'x-http-method', 'x-method-override'];

export function hasSafeMethod({ method = 'GET' }: { method?: string }): boolean {
  return SAFE_METHODS.includes(method);
}

export interface EffectContext extends UrlContext {
  /** What the pages that link to the URL have shown. */
  linkSign: WriteReason | undefined;
}

/** Why a request is a write. Undefined for a read. */
export function writeReasonOf(request: HttpRequest, context: EffectContext): WriteReason | undefined {
  const { url, sign, purpose } = request;
  const linkSign = hasSafeMethod(request) ? context.linkSign : undefined;
  const destruction = [sign, linkSign].find((one) => one && NEVER_SENT.includes(one)) ?? destructionAt(url);
  if (destruction) return destruction;

  const body = bodyPairsOf(request);
  const reason =
    sign ??
    (hasSafeMethod(request)
      ? signOfGet(request, { ...context, isPage: context.isPage || purpose === 'page' })
      : signOfPost(request, body, context)) ??
    linkSign;
  return reason && (gravityOf(request, body) ?? reason);
}

function overridesMethod(headers: HttpRequest['headers']): boolean {
  return headers !== undefined && METHOD_OVERRIDES.some((name) => name in headers);
}

function signOfGet(request: HttpRequest, context: UrlContext): WriteReason | undefined {
  const { url, headers } = request;
  if (overridesMethod(headers)) return 'method';
  if (url.search !== '' && graphqlKindOf([...queryOf(url)]) === 'mutation') return 'mutation';
  return signOfUrl(url, context);
}

function signOfPost(
  { method, url, purpose, headers }: HttpRequest,
  body: readonly Pair[],
  context: UrlContext,
): WriteReason | undefined {
  if (method !== 'POST' || overridesMethod(headers)) return 'method';
  const graphql = graphqlKindOf(body);
  if (graphql === 'mutation') return 'mutation';
  if (graphql === 'query' || purpose === 'search' || purpose === 'sign-in form') return undefined;
  // A page may post as it loads, unless it names an action for a user.
  const namesChange =
    context.isSignedIn && body.some(([name, value]) => namesAction(name) && !saysItShows(value));
  return namesChange || signOfUrl(url, context) === 'action-word' ? 'action-word' : 'post';
}

/** Whether a write signs out, deletes, pays or changes credentials, by the words of its URL and its body. */
function gravityOf({ url, sign }: HttpRequest, body: readonly Pair[]): WriteReason | undefined {
  const commands = body.flatMap(([name, value]) => {
    // A GraphQL mutation is named by its first few words.
    if (/^\s*mutation\b/.test(value)) return value.slice(0, 300).split(/\W+/, 12);
    return namesAction(name) ? [value] : [];
  });
  const names = body.map(([name]) => name);
  const destruction = destructionIn([...commands, ...names], MAX_COMMAND_WORDS.inUrl);
  // A template's path is a product's, whose folders may have any name.
  if (destruction || sign === 'template') return destruction;
  const ofFields = gravityIn(names);
  return gravityIn([...namesIn(url), ...commands]) ?? (ofFields === 'credentials' ? ofFields : undefined);
}
