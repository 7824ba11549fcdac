import { shellQuote } from '../support/text.js';
import { hideInBody } from './bodies.js';
import { type Hide, hideInProse, hideInUrl } from './urls.js';

const REQUEST_LINE = /^([A-Z]+ )(.+)( HTTP\/[\d.]+\r?)$/m;
const SHELL_PART = String.raw`\$'(?:[^'\\]|\\.)*'|'[^']*'|"(?:[^"\\]|\\.)*"|\\.`;
const SHELL_WORD = new RegExp(String.raw`(?:${SHELL_PART}|[^\s'"\\])+`, 'gs');
const TAKES_BODY = /^(?:-d|-F|--data(?:-\w+)?|--form(?:-string)?|--json)$/;
const ESCAPES: Record<string, string> = { n: '\n', r: '\r', t: '\t' };

/** An HTTP request or response as text. Anything else is read as a body. */
export function hideInMessage(message: string, hideInHead: Hide, hide: Hide): string {
  if (!/^(?:[A-Z]+ .+ )?HTTP\/\d/.test(message)) return hideInBody(message, hide);
  const [, head = '', gap = '', body = ''] = /^(.*?)(?:(\r?\n\r?\n)(.*))?$/s.exec(message) ?? [];
  const located = head.replace(
    REQUEST_LINE,
    (_, method: string, target: string, version: string) => method + hideInUrl(target, hideInHead) + version,
  );
  return hideInProse(located, hideInHead) + gap + hideInBody(body, hide);
}

/** A `curl` line, word by word. */
export function hideInCommand(command: string, hide: Hide): string {
  let previous = '';
  return command.replace(SHELL_WORD, (quoted) => {
    const word = unquoted(quoted);
    const read = TAKES_BODY.test(previous) ? hideInBody : /^https?:\/\//.test(word) ? hideInUrl : hideInProse;
    previous = word;
    const shown = read(word, hide);
    return shown === word ? quoted : shellQuote(shown);
  });
}

function unquoted(word: string): string {
  return word.replace(new RegExp(SHELL_PART, 'gs'), (part) => {
    if (part.startsWith('\\')) return part.slice(1);
    if (part.startsWith("'")) return part.slice(1, -1);
    if (part.startsWith('"')) return part.slice(1, -1).replace(/\\(["\\$`])/g, '$1');
    return part
      .slice(2, -1)
      .replace(/\\(?:x([\da-f]{2})|(.))/gis, (_, hex?: string, letter = '') =>
        hex ? String.fromCharCode(Number.parseInt(hex, 16)) : (ESCAPES[letter] ?? letter),
      );
  });
}
