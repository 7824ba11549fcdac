import { ParapetError } from '../../../shared/support/errors.js';
import { truncate } from '../../../shared/support/text.js';
import { queryOf } from '../query.js';
import { comparablePath } from '../rules.js';

/**
 * Reads an entry of `--submit`: a path, or a URL with one. It matches that path and what lies under it, but `/`
 * matches only itself. `*` stands for anything, and the parameters of a query must all be in the request.
 */
export function parseSubmitRule(text: string): (url: URL) => boolean {
  const [, site, path = '', query = ''] =
    /^(https?:\/\/[^/?#]+)?([^?#]*)(?:\?([^#]*))?/i.exec(text.trim()) ?? [];
  if (site === undefined ? !/^[/*]/.test(path) : !URL.canParse(site) || site.includes('*')) {
    throw new ParapetError(
      `"${truncate(text, 100)}" is not a path to submit to. Write it like /contact, /posts/*/comments or https://example.com/contact.`,
    );
  }
  const origin = site === undefined ? undefined : new URL(site).origin;
  const pattern = comparablePath(path).replace(/^\/\*/, '*');
  const parameters = [...queryOf(new URL(`http://rule.invalid/?${query}`))];

  return (url) => {
    const own = comparablePath(url.pathname);
    return (
      (origin === undefined || url.origin === origin) &&
      (matchesGlob(pattern, own) || (pattern !== '/' && matchesGlob(`${pattern}/*`, own))) &&
      parameters.every(([name, value]) =>
        queryOf(url)
          .getAll(name)
          .some((one) => matchesGlob(value, one)),
      )
    );
  };
}

/** Without a regular expression, so that many stars cost no more than one. */
function matchesGlob(pattern: string, text: string): boolean {
  const [head = '', ...pieces] = pattern.split('*');
  const tail = pieces.pop();
  if (tail === undefined) return text === head;
  if (!text.startsWith(head)) return false;

  let position = head.length;
  for (const piece of pieces) {
    const found = text.indexOf(piece, position);
    if (found < 0) return false;
    position = found + piece.length;
  }
  return text.length - tail.length >= position && text.endsWith(tail);
}
