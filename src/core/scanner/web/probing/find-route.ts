import { NetError, RefusedError } from '../../../platform/net/errors.js';
import { namesDestination, type Pair } from '../../../platform/net/writes/parameters.js';
import { namesRoute, routeOf } from '../../places/route.js';
import { MARKER_PREFIX, newMarker } from '../pages/marker.js';
import { type InsertionPoint, parameterPointsOf, withValue } from '../requests/insertion-points.js';
import { fieldsOf, isWrite } from '../requests/request-template.js';
import { type InputCheck, Probe, type ProbeResponse } from './probe.js';

const MAX_TESTED = 4;
const NAMES_RECORD =
  /^(?:id|uuid|guid|slug|sku)$|(?<!form|page|view|action|module)(?:[_-]id|(?<=[a-z])I[dD])$/;
/** Digits, or capitals where no word has them. */
const LOOKS_GENERATED = /\d|\p{Ll}\p{Lu}+\p{Ll}?\p{Lu}/u;
const OUTLINE = /<(?:title|h1)\b[^<>]{0,200}>[^<]*|<[a-z][\w-]*|"[\w-]{1,40}"\s?:/gi;

/**
 * The route of a flaw: the values beside its input that choose the page. A word counts unless a control shows that
 * any other would do, as for a search or a sort order.
 * @param retry The check that showed the flaw. Without it, or for a write, nothing is sent.
 */
export async function findRoute(input: InsertionPoint, probe: Probe, retry?: InputCheck): Promise<string> {
  // A path is tested once, whatever its query.
  if (input.in === 'path') return '';
  const mayTest = retry !== undefined && !probe.isRetest && !isWrite(input.operation);
  const pairs: Pair[] = [];
  let tested = 0;
  for (const other of parameterPointsOf(input.operation).filter((one) => mayChoosePage(one, input))) {
    const isTested = mayTest && !namesRoute(other.name) && ++tested <= MAX_TESTED;
    if (!isTested || !(await takesAnyValue(other, input, probe, retry)))
      pairs.push([other.name, other.value]);
  }
  return routeOf(pairs);
}

function mayChoosePage(
  { operation: template, in: where, name, at, value }: InsertionPoint,
  flawed: InsertionPoint,
): boolean {
  if (
    name === (flawed.within ?? flawed).name ||
    where === 'path' ||
    value.includes(MARKER_PREFIX) ||
    routeOf([[name, value]]) === ''
  )
    return false;
  const field = where === 'field' ? fieldsOf(template)[Number(at[0])] : undefined;
  if (field && field.type !== 'hidden') return false;
  if (namesRoute(name)) return true;
  return (
    where !== 'json' && !NAMES_RECORD.test(name) && !namesDestination(name) && !LOOKS_GENERATED.test(value)
  );
}

/**
 * Whether the same page, with the same flaw, comes with a made-up value or with none. The flaw alone would not tell:
 * an unknown route often leads to the start page, which may have one of its own.
 */
async function takesAnyValue(
  other: InsertionPoint,
  input: InsertionPoint,
  probe: Probe,
  check: InputCheck,
): Promise<boolean> {
  try {
    const outline = outlineOf(await probe.baseline(), other.value);
    let isText = false;
    for (const value of [newMarker(), '']) {
      const varied = { ...input, operation: withValue(other, value) };
      const control = new Probe(varied, probe.unit);
      const probed = await control.baseline();
      isText ||= value !== '' && probed.response.status < 400 && isQuoted(value, probed);
      if ((isText || outlineOf(probed, value) === outline) && (await check.run(varied, control))) return true;
    }
    return false;
  } catch (error) {
    if (error instanceof NetError || error instanceof RefusedError) return false;
    throw error;
  }
}

/** In the page's text or in a control, and not just in its links. */
function isQuoted(word: string, { text }: ProbeResponse): boolean {
  return new RegExp(`(?<!=|%3D)${word}`, 'i').test(text);
}

/** The status, the headings, and the kinds of element or key. */
function outlineOf({ response, text }: ProbeResponse, ownValue: string): string {
  const parts = (text.match(OUTLINE) ?? []).map((part) =>
    part.replace(/(?<=>).*/s, (words) => words.replaceAll(ownValue, '')),
  );
  return JSON.stringify([response.status, ...[...new Set(parts)].sort()]);
}
