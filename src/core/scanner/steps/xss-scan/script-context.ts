import { parse } from 'meriyah';

const MAX_SCRIPT_LENGTH = 1_000_000;

/** The kind and text of the token that holds the marker. Undefined if it lies in a comment, or past a syntax error. */
export function tokenAt(script: string, marker: string): { kind: string; text: string } | undefined {
  if (script.length > MAX_SCRIPT_LENGTH) return undefined;
  let found: { kind: string; text: string } | undefined;
  const onToken = (kind: string, start = 0, end = 0): void => {
    const text = script.slice(start, end);
    if (found?.kind !== 'Identifier' && text.includes(marker)) found = { kind, text };
  };
  for (const sourceType of ['commonjs', 'module'] as const) {
    try {
      parse(script, { sourceType, onToken, ranges: true, webcompat: true, next: true });
      return found;
    } catch {
      found = undefined;
    }
  }
  return undefined;
}

/** Whether a script that still parses has the marker as code, and not inside a string or a comment. */
export function runsMarker(script: string, marker: string): boolean {
  return script.includes(`${marker}(`) && tokenAt(script, marker)?.kind === 'Identifier';
}
