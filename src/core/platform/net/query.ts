/** Perl's CGI, and forums such as SMF, write `?topic=1;action=lock`. Within a value, a semicolon is mostly encoded. */
const SEMICOLON = /;(?=[a-z_][\w.[\]-]{0,60}=)/gi;
const BEFORE_SEPARATOR = new RegExp(`(?=&|${SEMICOLON.source})`, 'i');

/** A URL's parameters, whether `&` or `;` separates them. For reading only. */
export function queryOf({ search, searchParams }: URL): URLSearchParams {
  return search.includes(';') ? new URLSearchParams(search.replace(SEMICOLON, '&')) : searchParams;
}

/** Each parameter as it is spelled, with the separator before it. */
export function queryPartsOf({ search }: URL): string[] {
  return search === '' ? [] : `&${search.slice(1)}`.split(BEFORE_SEPARATOR);
}

export function namesParameter(part: string, name: string): boolean {
  return new URLSearchParams(part.slice(1)).has(name);
}

/** Gives a parameter that is there another value, or without one takes it out. The others stay as they are spelled. */
export function replacingParameter(url: URL, name: string, value?: string): URL {
  const replace = (part: string): string =>
    value === undefined ? '' : `${part.replace(/=.*/s, '')}=${encodeURIComponent(value)}`;
  const changed = new URL(url);
  changed.search = queryPartsOf(url)
    .map((part) => (namesParameter(part, name) ? replace(part) : part))
    .join('')
    .slice(1);
  return changed;
}
