import { REDACTED } from '../../shared/redaction/redact.js';
import { listSome, printable, truncate } from '../../shared/support/text.js';
import type { MatchableResponse } from './matchable-response.js';
import type { Signature } from './signature.js';
import type { Extractor, Matcher, TemplateRequest } from './template.js';
import { expand, type Variables } from './variables.js';

const MAX_EXTRACTED = 50;
const EXTRACTED_SHOWN = 12;
const MAX_QUOTE_LENGTH = 100;
const VERSION_NUMBER = /^(?:[a-z-]{1,20}[/ ])?v?\d{1,4}(?:\.\d{1,5}){1,3}$/i;

/** One request of a signature, in one folder. */
export interface Rule {
  signature: Signature;
  request: TemplateRequest;
  variables: Variables;
}

/** What was recognised, in lines that are fit to store; undefined if the response does not match. */
export function match(rule: Rule, response: MatchableResponse): string[] | undefined {
  const { matchers, extractors, 'matchers-condition': condition } = rule.request;
  const signs = combine(matchers, condition, (matcher) => {
    const found = signsOf(matcher, rule, response);
    if (!matcher.negative) return found;
    return found ? undefined : [];
  });
  if (!signs && matchers.length > 0) return undefined;
  const extracted = extractors.flatMap((extractor) => extract(extractor, rule.signature, response));
  // Without matchers, a template matches when it extracts something.
  if (matchers.length === 0 && extracted.length === 0) return undefined;
  return [...(signs ?? []).map((sign) => `Matched: ${quote(sign)}`), ...extracted];
}

function combine<Item>(
  items: readonly Item[],
  condition: 'and' | 'or',
  test: (item: Item) => string[] | undefined,
): string[] | undefined {
  const signs: string[] = [];
  for (const item of items) {
    const found = test(item);
    if (condition === 'or' && found) return found;
    if (condition === 'and' && !found) return undefined;
    signs.push(...(found ?? []));
  }
  return condition === 'and' ? signs : undefined;
}

function signsOf(
  matcher: Matcher,
  { signature, variables }: Rule,
  response: MatchableResponse,
): string[] | undefined {
  const { part, condition } = matcher;
  switch (matcher.type) {
    case 'status':
      return matcher.status.includes(response.status) ? [] : undefined;
    case 'size': {
      const { length } = response.bytesOf(part);
      return matcher.size.includes(length) ? [`${length} bytes`] : undefined;
    }
    case 'binary':
      return combine(matcher.binary, condition, (hex) =>
        response.bytesOf(part).includes(hex, 0, 'hex') ? [`the bytes ${hex}`] : undefined,
      );
    case 'word': {
      const normalise = (text: string): string => (matcher['case-insensitive'] ? text.toLowerCase() : text);
      const text = normalise(response.textOf(part));
      return combine(matcher.words, condition, (word) =>
        text.includes(normalise(expand(word, variables))) ? [word] : undefined,
      );
    }
    case 'regex':
      return combine(matcher.regex, condition, (pattern) => {
        const search = signature.regex(pattern).matcher(response.textOf(part));
        if (!search.find()) return undefined;
        return [signature.isBuiltIn ? (search.group() ?? '') : `/${pattern}/`];
      });
  }
}

function extract(extractor: Extractor, signature: Signature, response: MatchableResponse): string[] {
  const values =
    extractor.type === 'kval'
      ? extractor.kval.map((key) => response.header(key))
      : extractor.regex.flatMap((pattern) => {
          const search = signature.regex(pattern).matcher(response.textOf(extractor.part));
          const found: string[] = [];
          while (extractor.group <= search.groupCount() && found.length < MAX_EXTRACTED && search.find()) {
            found.push(search.group(extractor.group) ?? '');
          }
          return found;
        });
  const shown = [...new Set(values.filter(Boolean))].map((value) =>
    signature.isBuiltIn || VERSION_NUMBER.test(value)
      ? quote(value)
      : `${REDACTED} (${value.length} characters)`,
  );
  return shown.length > 0 ? [`${extractor.name ?? 'Extracted'}: ${listSome(shown, EXTRACTED_SHOWN)}`] : [];
}

function quote(text: string): string {
  return printable(truncate(text.trim(), MAX_QUOTE_LENGTH));
}
