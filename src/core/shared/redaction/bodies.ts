import { parseJson } from '../readers/parse-json.js';
import { isSecretName } from './fields.js';
import { type Hide, hideInPairs } from './urls.js';

const JSON_TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*(?:"|\\?$)(\s*:)?|-?\d[\d.eE+-]*|[{}[\]]/gs;
const ASSIGNMENT =
  /(?<![\w.$-])([\w.$[\]-]{1,80})((?:\\?["'])?[ \t]?[:=][ \t]?(\\?["']))((?:(?!\3).){0,8000})/g;
const ELEMENT = /(<([\w:.-]{1,80})(?:\s[^<>]{0,500})?>(?:<!\[CDATA\[)?)([^<]{1,8000}?)(?=\]\]>|<\/\2>)/g;
const CONTROL = /<(?:input|meta)\s[^<>]{1,8000}/gi;

const SETTING =
  /^([ \t]{0,40}(?:export |- )?([\w.-]{1,80})[ \t]{0,40}[:=][ \t]{0,40}["']?)([^\s"'][^\r\n"']{0,2000})(?=["']?\r?$)/gm;
const ARGUMENTS = /(["']([\w.-]{1,80})["'][ \t]{0,40}(?:,|=>)[ \t]{0,40}["'])([^\r\n"']{1,2000})/g;

/** The lines of a settings file, as in `password: x`, `define('PASSWORD', 'x')` and `'password' => 'x'`. */
export function hideInSettings(text: string, hide: Hide): string {
  const hideValue = (whole: string, start: string, name: string, value: string): string =>
    isSecretName(name) ? start + hide(name, value) : whole;
  return text.replace(SETTING, hideValue).replace(ARGUMENTS, hideValue);
}

/** A body by its form: JSON, multipart, urlencoded, or markup and code. One that is cut short is read as far as it goes. */
export function hideInBody(body: string, hide: Hide): string {
  if (isJsonLike(body)) return hideInJson(body, hide);
  const boundary = /^--\S{1,100}(?=\r?\n)/.exec(body)?.[0];
  if (boundary) return hideInMultipart(body, boundary, hide);
  return /^[^\s=<>"'{(]{1,200}=(?!["'])[^\n]*\n?$/.test(body)
    ? hideInPairs(body, hide)
    : hideInSource(body, hide);
}

export function isJsonLike(text: string): boolean {
  return /^\s*(?:\{\s*"|\[\s*[{["])/.test(text);
}

/** By tokens, so that the layout, repeated keys and large numbers stay as they were sent. */
function hideInJson(text: string, hide: Hide): string {
  const outer = { key: '', isSecret: false, label: '' };
  const levels = [outer];
  return text.replace(JSON_TOKEN, (token, colon?: string) => {
    const level = levels.at(-1) ?? outer;
    if (token === '{' || token === '[') {
      const key = token === '[' ? level.key : '';
      levels.push({ key, isSecret: level.isSecret || isSecretName(level.key), label: '' });
    } else if (token === '}' || token === ']') levels.pop();
    else if (colon) level.key = stringOf(token.slice(0, -colon.length));
    else {
      const value = token.startsWith('"') ? stringOf(token) : token;
      // As in {"name": "password", "value": "…"}.
      if (/^(?:name|key|field)$/i.test(level.key)) level.label = value;
      const name = /^value$/i.test(level.key) ? level.label : level.key;
      const shown = hide(level.isSecret ? 'secret' : name, value);
      if (shown !== value) return JSON.stringify(shown);
    }
    return token;
  });
}

function stringOf(token: string): string {
  const value = parseJson(token);
  return typeof value === 'string' ? value : token.slice(1);
}

function hideInMultipart(body: string, boundary: string, hide: Hide): string {
  return body
    .split(boundary)
    .map((part) => {
      const [, head = '', content = '', end = ''] = /^(.*?\r?\n\r?\n)(.*?)(\r?\n)?$/s.exec(part) ?? [];
      const name = /[;\s]name=(?:"([^"]*)|([^;\s]+))/i.exec(head);
      return name ? head + hide(name[1] ?? name[2] ?? '', content) + end : part;
    })
    .join(boundary);
}

/** Markup, code, or a piece cut out of JSON. */
export function hideInSource(text: string, hide: Hide): string {
  return text
    .replace(CONTROL, (tag) => {
      const name = /\stype=["']?password/i.test(tag) ? 'password' : /\sname=["']?([^\s"']+)/i.exec(tag)?.[1];
      return tag.replace(
        /(\s(?:value|content)=(["']))((?:(?!\2).)*)/i,
        (_, start: string, _quote, value: string) => start + hide(name ?? '', value),
      );
    })
    .replace(
      ASSIGNMENT,
      (_, name: string, sign: string, _quote, value: string) => name + sign + hide(name, value),
    )
    .replace(ELEMENT, (_, start: string, name: string, value: string) => start + hide(name, value));
}
