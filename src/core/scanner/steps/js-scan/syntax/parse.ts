import { type ESTree, isParseError, type Options, parse } from 'meriyah';

/** A tree takes about 100 bytes a token. This many are about 2 MB of minified code. */
const MAX_TOKENS = 600_000;
/** One long literal is one token, but the parser builds it at 30 bytes a character. */
const MAX_CHARACTERS = 3_000_000;

/** The message gives the reason, as in "it is too large". */
export class UnparsedError extends Error {
  override name = 'UnparsedError';
}

export class BrokenScript extends UnparsedError {}

export const LENIENT: Options = {
  ranges: { start: true, end: true },
  next: true,
  webcompat: true,
  validateRegex: false,
};

export function parseWhole(text: string): ESTree.Program {
  if (text.length > MAX_CHARACTERS) throw new UnparsedError('it is too large');
  const mayBeModule = /\b(?:import|export|await)\b/.test(text);
  try {
    return parseAs('commonjs', text);
  } catch (error) {
    if (!mayBeModule || !isParseError(error)) throw explained(error);
  }
  try {
    return parseAs('module', text);
  } catch (error) {
    throw explained(error);
  }
}

function parseAs(sourceType: Options['sourceType'], text: string): ESTree.Program {
  let tokens = 0;
  const onToken = (): void => {
    if (++tokens > MAX_TOKENS) throw new UnparsedError('it is too large');
  };
  return parse(text, { ...LENIENT, sourceType, jsx: true, onToken });
}

// The parser's own message quotes the script, which may hold a secret.
function explained(error: unknown): unknown {
  if (isParseError(error)) return new BrokenScript(`it has a syntax error in line ${error.loc.start.line}`);
  return error instanceof RangeError ? new UnparsedError('it is nested too deeply') : error;
}
