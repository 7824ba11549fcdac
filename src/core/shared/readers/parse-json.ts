import { LIMITS } from '../catalogue/limits.js';

export type Json = string | number | boolean | null | Json[] | { [key: string]: Json };

export const TOO_DEEP = `it is nested more than ${LIMITS.nestingDepth} levels deep`;

/** Each value costs memory however short it is written: 12 MB of `{},` would take 300 MB. */
const MAX_VALUES = 400_000;

/** Undefined for text that is not JSON, or is nested too deeply. */
export function parseJson(text: string, maxValues = Infinity): Json | undefined {
  if (exceedsBounds(text, maxValues)) return undefined;
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** As `parseJson`, but also undefined for a document with too many values. */
export function parseBoundedJson(text: string): unknown {
  return parseJson(text, MAX_VALUES);
}

/** Checks depth and size before parsing, since each open bracket takes memory. */
export function exceedsBounds(json: string, maxValues = Infinity): boolean {
  let [depth, values] = [0, 0];
  for (let at = 0; at < json.length && values <= maxValues; at++) {
    const character = json[at];
    if (character === '"') at = endOfString(json, at);
    else if (character === ',') values++;
    else if (character === ']' || character === '}') depth--;
    else if (character === '[' || character === '{') {
      if (++depth > LIMITS.nestingDepth) return true;
      values++;
    }
  }
  return values > maxValues;
}

function endOfString(json: string, start: number): number {
  for (let end = json.indexOf('"', start + 1); end >= 0; end = json.indexOf('"', end + 1)) {
    let backslashes = 0;
    while (json[end - 1 - backslashes] === '\\') backslashes++;
    if (backslashes % 2 === 0) return end;
  }
  return json.length;
}
