import { useCallback } from 'react';
import { useSearchParams } from 'react-router-dom';

/** Null or an empty text takes a parameter out. A list repeats it. */
export type QueryChanges = Record<string, string | readonly string[] | null>;

export function withChanges(query: URLSearchParams, changes: QueryChanges): URLSearchParams {
  const changed = new URLSearchParams(query);
  for (const [name, value] of Object.entries(changes)) {
    changed.delete(name);
    for (const item of [value || []].flat()) changed.append(name, item);
  }
  return changed;
}

/** The URL's query, and a function to change some of it without adding to the history. */
export function useQueryString(): [URLSearchParams, (changes: QueryChanges) => void] {
  const [query, setQuery] = useSearchParams();
  // The router's copy lags by a render, so a second change in quick succession would undo the first.
  const change = useCallback(
    (changes: QueryChanges) =>
      setQuery(withChanges(new URLSearchParams(location.search), changes), { replace: true }),
    [setQuery],
  );
  return [query, change];
}

/** The known values that the query names. */
export function chosenIn<Value extends string>(
  query: URLSearchParams,
  name: string,
  known: readonly Value[],
): Value[] {
  return known.filter((value) => query.getAll(name).includes(value));
}

export function pageIn(query: URLSearchParams): number {
  const page = query.get('page') ?? '';
  return /^[1-9]\d{0,5}$/.test(page) ? Number(page) : 1;
}
