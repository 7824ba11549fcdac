import { parse } from 'meriyah';

const MAX_SCRIPT_LENGTH = 1_000_000;

interface Token {
  kind: string;
  text: string;
}

/** The tokens that hold the marker. None holds one in a comment, and a script with a syntax error has none. */
export function tokensWith(script: string, marker: string): Token[] {
  if (script.length > MAX_SCRIPT_LENGTH) return [];
  for (const sourceType of ['commonjs', 'module'] as const) {
    const tokens: Token[] = [];
    const onToken = (kind: string, start = 0, end = 0): void => {
      const text = script.slice(start, end);
      if (text.includes(marker)) tokens.push({ kind, text });
    };
    try {
      parse(script, { sourceType, onToken, ranges: true, webcompat: true, next: true });
      return tokens;
    } catch {
      // It may be of the other type.
    }
  }
  return [];
}

/** Where the marker stands as a name, or else last. */
export function tokenAt(script: string, marker: string): Token | undefined {
  const tokens = tokensWith(script, marker);
  return tokens.find(({ kind }) => kind === 'Identifier') ?? tokens.at(-1);
}

/** Whether a script that still parses has the marker as code, and not inside a string or a comment. */
export function runsMarker(script: string, marker: string): boolean {
  return script.includes(`${marker}(`) && tokenAt(script, marker)?.kind === 'Identifier';
}
