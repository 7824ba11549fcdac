import { createHash } from 'node:crypto';
import type { SentWrite } from '../../../shared/contracts/observations.js';
import { truncate } from '../../../shared/support/text.js';
import type { HttpRequest } from '../http-message.js';
import { queryOf, queryPartsOf } from '../query.js';
import { bodyPairsOf, isToken, namesAction, namesDestination, type Pair } from './parameters.js';

const MAX_FIELDS_LISTED = 30;
const MAX_NAME_LENGTH = 100;
const NAMES_A_BUTTON = /^_?(?:submit|button|commit|intent|operationName)$/i;
const HIDDEN = 'redacted';

/** A write as it is listed and allowed: the same whatever its tokens, and whatever is typed into it. */
export interface WriteName {
  id: string;
  method: string;
  url: string;
  fields: string[];
}

export function nameOf(request: HttpRequest): WriteName {
  const { method = 'GET', url } = request;
  const query = [...queryOf(url)].map(([name, value]) =>
    isToken([name, value]) || namesDestination(name) ? name : `${name}=${value}`,
  );
  const fields = [...new Set(bodyPairsOf(request).flatMap(fieldOf))];
  const identity = JSON.stringify([method, url.origin, url.pathname, query.sort(), fields.toSorted()]);
  return {
    id: createHash('sha256').update(identity).digest('hex').slice(0, 12),
    method,
    url: withoutTokens(url),
    fields: fields.slice(0, MAX_FIELDS_LISTED).map((field) => truncate(field, MAX_NAME_LENGTH)),
  };
}

export function withoutTokens(url: URL): string {
  const parts = queryPartsOf(url).map((part) => {
    const [pair] = new URLSearchParams(part.slice(1));
    return pair?.[1] && isToken(pair) ? part.replace(/=.*/s, `=${HIDDEN}`) : part;
  });
  return url.origin + url.pathname + parts.join('').replace('&', '?');
}

/** What a write's body held, without its tokens. What differs from the form as it was comes first. */
export function valuesOf(request: HttpRequest): SentWrite['values'] {
  const original = bodyPairsOf(request.original ?? request);
  const own = new Set(original.map((pair) => pair.join('=')));
  const tokens = new Set(original.filter(isToken).map(([name]) => name));
  const sent = bodyPairsOf(request).filter(([name]) => !tokens.has(name));
  return sent
    .toSorted((a, b) => Number(own.has(a.join('='))) - Number(own.has(b.join('='))))
    .slice(0, MAX_FIELDS_LISTED)
    .map(([name, value]) => ({ name: truncate(name, MAX_NAME_LENGTH), value }));
}

function fieldOf([name, value]: Pair): string[] {
  if (isToken([name, value])) return [];
  return [namesAction(name) || NAMES_A_BUTTON.test(name) ? `${name}=${value}` : name];
}
