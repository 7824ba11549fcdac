import { normalName, stemOf } from './records.js';

/** What `--api-value` says of a parameter: by its name, or more narrowly after the word before it, as in `orders.id`. */
export function givenValue(
  given: Readonly<Record<string, string>>,
  name: string,
  collection = '',
): string | undefined {
  const entries = Object.entries(given);
  const isNarrow = ([key]: [string, string]): boolean => {
    const [word = '', ...rest] = key.split('.');
    return (
      rest.length > 0 && stemOf(word) === stemOf(collection) && normalName(rest.join('')) === normalName(name)
    );
  };
  const isPlain = ([key]: [string, string]): boolean =>
    key === name || (!key.includes('.') && normalName(key) === normalName(name));
  return (entries.find(isNarrow) ?? entries.find(isPlain))?.[1];
}
