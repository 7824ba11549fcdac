import { unescape as percentDecode } from 'node:querystring';
import { isDistinctive, REDACTED } from './fields.js';

/** Gives a decoded value as it may be shown. What it leaves alone keeps its spelling. */
export type Hide = (name: string, value: string) => string;

const SEPARATOR = /(&(?:amp;)?|\\u0026|;(?=[\w.%[\]-]{1,80}=))/;
const USERINFO = /(:\/\/)([^/:@]{0,200})(?::([^/]{1,500}))?@/;
const WORD = /[^\s"'<>`]+/g;
const PUNCTUATION_AFTER = /[.,:;)\\]{0,5}$/;

/** A query string, or a body of the same form. */
export function hideInPairs(text: string, hide: Hide): string {
  return text
    .split(SEPARATOR)
    .map((pair) => {
      const at = pair.indexOf('=');
      if (at < 1) return pair;
      const value = decoded(pair.slice(at + 1));
      const shown = hide(decoded(pair.slice(0, at)), value);
      return shown === value
        ? pair
        : `${pair.slice(0, at)}=${shown.split(REDACTED).map(encoded).join(REDACTED)}`;
    })
    .join('');
}

/** A URL or a reference to one: its password, and the parameters of its path, query and fragment. */
export function hideInUrl(url: string, hide: Hide): string {
  const [, front = '', query, fragment] = /^([^?#]*)(?:\?([^#]*))?(?:#(.*))?$/s.exec(url) ?? [];
  const path = front
    .replace(USERINFO, (whole, start: string, user: string, password?: string) => {
      if (password !== undefined) return `${start}${user}:${hide('password', password)}@`;
      return isDistinctive(user) ? `${start}${hide('token', user)}@` : whole;
    })
    .replace(/;[^/]+/g, (parameters) => hideInPairs(parameters, hide));
  // A script's router keeps a path and a query of its own in the fragment.
  const [, route = '', state = ''] = /^([^=?]*\?)?(.*)$/s.exec(fragment ?? '') ?? [];
  return (
    path +
    (query === undefined ? '' : `?${hideInPairs(query, hide)}`) +
    (fragment === undefined ? '' : `#${route}${hideInPairs(state, hide)}`)
  );
}

/** Finds the URLs and the lists of pairs in any text, and reads each as what it is. */
export function hideInProse(text: string, hide: Hide, hideLone: Hide = hide): string {
  if (!/[=@]/.test(text)) return text;
  return text.replace(WORD, (word) => {
    if (!/[=@]/.test(word)) return word;
    const [after = ''] = PUNCTUATION_AFTER.exec(word.slice(-5)) ?? [];
    const core = word.slice(0, word.length - after.length);
    // In `href=/a?b=c` the URL is what counts, and in `a=b&next=/c?d` the pairs.
    if (/^[^&]*(?:[?#]|:\/\/)|^[^=/]*\/[^=]*;/.test(core)) return hideInUrl(core, hide) + after;
    return hideInPairs(core, core.includes('&') ? hide : hideLone) + after;
  });
}

function decoded(text: string): string {
  return percentDecode(text.replaceAll('+', ' '));
}

function encoded(text: string): string {
  return new URLSearchParams([['', text]]).toString().slice(1);
}
