import { MARKER_PREFIX } from '../../web/pages/marker.js';

const MAX_SOURCES = 24;

/** A part of the URL that the page's scripts can read. */
export interface Source {
  name: string;
  /** The server gets it, and the site's own links have it. */
  isInQuery: boolean;
  put(url: URL, value: string): void;
}

/** @param names The parameters that the page's scripts may ask for. */
export function sourcesOf(url: URL, names: readonly string[]): Source[] {
  const inRoute = [...new URLSearchParams(url.hash.split('?')[1]).keys()].map((name) => ({
    name: `#${name}`,
    isInQuery: false,
    put(address: URL, value: string) {
      const [route, query = ''] = address.hash.split('?');
      address.hash = `${route}?${replacing(query, name, value)}`;
    },
  }));
  const inQuery = [...new Set([...url.searchParams.keys(), ...names])].map((name) => ({
    name,
    isInQuery: url.searchParams.has(name),
    put(address: URL, value: string) {
      address.search = replacing(address.search, name, value);
    },
  }));
  const fragment = {
    name: '#',
    isInQuery: false,
    put(address: URL, value: string) {
      address.hash = value;
    },
  };
  return (url.hash ? inRoute : [fragment, ...inQuery]).slice(0, MAX_SOURCES);
}

export function addressWith(url: string, values: Iterable<readonly [Source, string]>): URL {
  const address = new URL(url);
  for (const [source, value] of values) source.put(address, value);
  return address;
}

function replacing(query: string, name: string, value: string): string {
  const parameters = new URLSearchParams(query);
  parameters.set(name, value);
  return parameters.toString().replaceAll('+', '%20');
}

/** In a page: for each marker, where its scripts have decoded it or failed on it. */
export const READERS = `self.${MARKER_PREFIX}Readers`;

export const WATCH_READERS = `{
  const readers = ${READERS} = {};
  const markers = /${MARKER_PREFIX}[a-z]{6}/g;
  const note = (value, where) => {
    for (const marker of new Set(typeof value === 'string' ? value.match(markers) : []))
      if (!(readers[marker]?.length > 10000))
        readers[marker] = (readers[marker] ?? '') + String(where ?? new Error().stack).replace(/[?#][^\\s:]*/g, '');
  };
  const watch = (owner, names, valueOf) => {
    for (const name of names)
      owner[name] = new Proxy(owner[name], { apply(call, subject, values) {
        const result = Reflect.apply(call, subject, values);
        note(valueOf(subject, values[0], result));
        return result;
      } });
  };
  const { get } = URLSearchParams.prototype;
  watch(self, ['decodeURIComponent', 'decodeURI', 'unescape'], (_, __, result) => result);
  watch(URLSearchParams.prototype, ['get', 'getAll', 'has'], (all, name) => get.call(all, name));
  watch(URLSearchParams.prototype, ['forEach', 'entries', 'values', Symbol.iterator], (all) => String(all));
  addEventListener('error', ({ message, filename, lineno }) => note(message, lineno + filename));
}`;
