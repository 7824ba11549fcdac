import { unescape as percentDecode } from 'node:querystring';
import { queryOf } from '../../../../platform/net/query.js';
import { bodyPairsOf, isToken, namesDestination } from '../../../../platform/net/writes/parameters.js';
import { recordIdsOf } from '../../../../platform/net/writes/url-signs.js';
import { isRecord } from '../../../../shared/support/objects.js';
import type { Json } from '../../../web/api/json.js';
import { isGeneric, isUsable, stemOf, subjectOf } from '../../../web/api/records.js';
import { isId } from '../../../web/pages/shape.js';
import { requestOf } from '../../../web/requests/request-of.js';
import type { RequestTemplate } from '../../../web/requests/request-template.js';

const MAX_FACTS = 20_000;
const MAX_DEPTH = 6;
/** No two kinds of record are likely to share such an id. */
const UNIQUE_ID = /^(?=.*\d).{8,}$/;
const NAMES_A_USER = /^(?:owner|author|creator|assignee|member|sender|recipient|(?:creat|updat)edby)$/;
const ENDING = /\.[a-z]{2,5}$/i;

/** A place in a request that may choose a record: a segment of its path, a parameter, or a value of its body. */
export interface Slot {
  /** The index of a segment, or the name of a parameter. */
  at: number | string;
  value: string;
  /** What it would be the key of: `order` for `/orders/17`, `?order_id=17` and `order.php?id=17`. */
  words: string[];
  isId: boolean;
}

export function slotsOf(template: RequestTemplate): Slot[] {
  const request = requestOf(template);
  const { url } = request;
  const ids = new Set(recordIdsOf(url));
  const segments = url.pathname.split('/').map((segment) => percentDecode(segment).replace(ENDING, ''));
  const last = stemOf(segments.findLast((segment) => segment !== '' && !ids.has(segment)) ?? '');
  const inPath = segments.flatMap((value, at): Slot[] =>
    value === '' ? [] : [{ at, value, words: [stemOf(segments[at - 1] ?? '')], isId: ids.has(value) }],
  );
  const inBody = bodyPairsOf(request).filter(
    ([name]) => !/^(?:query|operationName|extensions\..*)$/.test(name),
  );
  const named = [...queryOf(url), ...inBody]
    .filter((pair) => pair[1] !== '' && !isToken(pair) && !namesDestination(pair[0]))
    .map(([at, value]): Slot => {
      const name = at.replace(/.*\./, '');
      const isNamedAsId = /^id$|[_-]id$|[a-z]I[dD]$/.test(name);
      const words = isGeneric(name) ? [last] : [subjectOf(name), last];
      return { at, value, words, isId: isNamedAsId || (ids.has(value) && isId(value) && !isSetting(name)) };
    });
  return [...inPath, ...named];
}

/** A number in such a parameter is a count or a time. A word here only keeps a read from being taken for a record. */
function isSetting(name: string): boolean {
  return /^_?$|^(?:t|ts|time.*|count|days|max.*|min.*|first|last|top|skip|take|.*size|.*width|.*height)$/i.test(
    name,
  );
}

/** What knowing a key looks like among facts. */
export function factsOfSlot({ value, words }: Slot): string[] {
  return [...words.map((word) => `${word} ${value}`), ...(UNIQUE_ID.test(value) ? [`* ${value}`] : [])];
}

/** A record is known again by its key together with another of its values, whatever its list is called. */
export function factOfPair(key: string, value: string): string {
  return `${key} = ${value.slice(0, 100)}`;
}

/** The keys that a JSON response shows. */
export function factsInJson(json: Json, words: readonly string[], facts: string[] = [], depth = 0): string[] {
  if (facts.length >= MAX_FACTS || depth > MAX_DEPTH) return facts;
  if (isUsable(json))
    facts.push(...factsOfSlot({ at: '', value: String(json), words: [...words], isId: false }));
  if (Array.isArray(json)) for (const item of json) factsInJson(item, words, facts, depth + 1);
  if (!isRecord(json)) return facts;

  const isEnvelope = !Object.keys(json).some(isGeneric);
  for (const [name, value] of Object.entries(json)) {
    const subject = subjectOf(name.replace(/s$/, ''));
    const own = subject === '' ? [] : NAMES_A_USER.test(subject) ? [subject, 'user'] : [subject];
    const isKey = isGeneric(name) || /(?:id|name|slug|code|number|no|ref)$/i.test(name);
    const inherits = typeof value === 'object' ? isEnvelope : isKey;
    factsInJson(value, [...own, ...(inherits ? words : [])].slice(0, 4), facts, depth + 1);
    if (isGeneric(name) && isUsable(value))
      for (const text of textsOf(json))
        if (text !== String(value)) facts.push(factOfPair(String(value), text));
  }
  return facts;
}

/** The texts of a record that may tell it from others: its name or its title. */
export function textsOf(json: Json | undefined): string[] {
  return Object.entries(isRecord(json) ? json : {}).flatMap(([name, value]) =>
    typeof value === 'string' && value !== '' && (isGeneric(name) || /name$|subject$/i.test(name))
      ? [value]
      : [],
  );
}
