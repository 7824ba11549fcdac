import { parseJson } from './parse-json.js';

/** Each value costs memory however short it is written: 12 MB of `{},` would take 300 MB. */
const MAX_VALUES = 400_000;

/** Undefined for text that is not JSON, or has too many values. */
export function parseBoundedJson(text: string): unknown {
  let values = 0;
  let isInString = false;
  for (let index = 0; index < text.length; index++) {
    const character = text[index];
    if (character === '\\') index++;
    else if (character === '"') isInString = !isInString;
    else if (!isInString && (character === ',' || character === '[' || character === '{')) values++;
    if (values > MAX_VALUES) return undefined;
  }
  return parseJson(text);
}
