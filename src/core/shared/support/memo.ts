/** Remembers the results of a pure function for the last few values that it was given. */
export function memoized<Result, Key = string>(
  compute: (key: Key) => Result,
  max = 1000,
): (key: Key) => Result {
  const known = new Map<Key, Result>();
  return (key) => {
    const held = known.get(key);
    if (held !== undefined) return held;
    const result = compute(key);
    if (known.size >= max) known.clear();
    known.set(key, result);
    return result;
  };
}
