/** Remembers the results of a pure function for the last few texts that it was given. */
export function memoized<Result>(compute: (text: string) => Result, max = 1000): (text: string) => Result {
  const known = new Map<string, Result>();
  return (text) => {
    const held = known.get(text);
    if (held !== undefined) return held;
    const result = compute(text);
    if (known.size >= max) known.clear();
    known.set(text, result);
    return result;
  };
}
