import { parse } from 'meriyah';
import { LENIENT } from './parse.js';

const FUNCTION = String.raw`(?:\basync )?(?:\bfunction\b[\s*]{0,3}[\w$]{0,80}\s?\(|\([\w$, ]{0,80}\)\s?=>\s?\{)`;
const REQUEST = String.raw`(?:\bfetch|\baxios(?:\.\w{3,7})?|(?:\$|\bjQuery)\.(?:ajax|get|getJSON|post))\(`;
const START = new RegExp(`(${FUNCTION})|${REQUEST}`, 'g');
/** Most fragments are short, and a window is copied for each try. */
const WINDOWS = [4000, 250_000];
/** Makes an expression of what follows, so that a function needs no name. */
const PREFIX = '0,';
const CLOSED = Symbol('closed');

export interface Fragment {
  code: string;
  /** What to add to a position in the code to get the one in the script. */
  offset: number;
}

/**
 * The outermost functions and request calls that parse by themselves, for a script that does not parse whole.
 * It yields `undefined` after a failed try, so that the caller can pause or give up.
 */
export function* fragmentsOf(text: string): Generator<Fragment | undefined> {
  const starts = new RegExp(START);
  for (let start = starts.exec(text); start; start = starts.exec(text)) {
    let code: string | undefined;
    for (const size of WINDOWS) {
      code ??= upToClosing(PREFIX + text.slice(start.index, start.index + size), start[1] ? '}' : ')');
    }
    const offset = start.index - PREFIX.length;
    if (code !== undefined) starts.lastIndex = offset + code.length;
    yield code === undefined ? undefined : { code, offset };
  }
}

/** The parser does the counting, as only it can tell a bracket from one in a string or a pattern. */
function upToClosing(window: string, closing: string): string | undefined {
  let depth = 0;
  let length: number | undefined;
  const onToken = (type: string, start: number, end: number): void => {
    const mark = type === 'Punctuator' && end - start === 1 ? window.charAt(start) : ' ';
    if (mark === '(' || mark === '{') depth++;
    if ((mark === ')' || mark === '}') && --depth === 0 && mark === closing) {
      length = end;
      throw CLOSED;
    }
  };
  try {
    parse(window, { ...LENIENT, onToken });
  } catch {
    // The bracket closed, or this is no code.
  }
  return length === undefined ? undefined : window.slice(0, length);
}
