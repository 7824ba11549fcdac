import type { Severity } from '../../../shared/contracts/finding.js';
import { inlineScriptsOf } from '../../web/extract/inline-scripts.js';
import { MARKER_PREFIX } from '../../web/pages/marker.js';

export const MESSAGE = 'postMessage';
export const TYPED_TEXT = 'typed text';
export const MAX_SOURCES = 24;
const NAME_IN_STRING = /(["'])[?&]?([a-z_][\w:.-]{0,63})=?\1/gi;
const NAME_IN_CALL = /(?:cookies?|param|query|arg)[\w.]{0,20}\(\s*["']([\w.-]{1,64})["']/gi;

/** One load of a page, as the sources have set it up. */
export interface Setup {
  address: URL;
  /** For the sources beyond the URL, by their names. */
  values: Record<string, string>;
}

/** Something that a page's scripts can read, and that somebody else can choose. */
export interface Source {
  /** The parameter of its findings. */
  name: string;
  kind: 'fragment' | 'query' | 'window' | 'stored' | 'event';
  /** The server gets it, and the site's own links have it. */
  isLinked?: boolean;
  /** For a source that a link or another site cannot set without help. */
  severity?: Severity;
  /** @param isDecoded The page decodes it in full. */
  put(setup: Setup, value: string, isDecoded: boolean): void;
}

/** The sources that any page may read. @param names The parameters that its scripts may ask for. */
export function sourcesOf(url: URL, names: readonly string[]): Source[] {
  const hasParameters = url.search.includes('=');
  const inQuery = [...new Set([...(hasParameters ? url.searchParams.keys() : []), ...names])];
  const ofUrl = url.hash
    ? routeSourcesOf(url)
    : [FRAGMENT, ...(hasParameters ? [] : [WHOLE_QUERY]), ...inQuery.map((name) => parameter(name, url))];
  return [
    ...ofUrl.slice(0, MAX_SOURCES),
    planted('window.name', 'window'),
    // Another site chooses its own path and query, which the browser encodes.
    planted('document.referrer', 'window', (value) => {
      const referrer = new URL(`https://${MARKER_PREFIX}.invalid/`);
      referrer.pathname = `/x${value}`;
      referrer.search = `q=${encoded(value, true)}`;
      return referrer.href;
    }),
    planted(MESSAGE, 'event'),
    { ...planted(TYPED_TEXT, 'event'), severity: 'low' },
  ];
}

/** The source behind a name that the watcher has seen a page ask for. */
export function sourceAskedFor(name: string, url: URL): Source | undefined {
  const [, area, key = ''] = /^(\w+) (.{1,100})$/.exec(name) ?? [];
  if (area === 'parameter') return url.hash ? routeParameter(key) : parameter(key, url);
  // A neighbouring host can set a cookie. Storage needs another flaw of the same origin.
  if (area === 'cookie')
    return {
      ...planted(name, 'stored', (value) => value.replace(/[;\n]/g, encodeURIComponent)),
      severity: 'medium',
    };
  return area ? { ...planted(name, 'stored'), severity: 'low' } : undefined;
}

/**
 * The names by which code may look for a parameter or a cookie in text that it takes apart itself: any short string
 * of an inline script that matches, and what calls in files name.
 */
export function namesSoughtIn(html: string, reads: RegExp, files: readonly string[] = []): string[] {
  const inline = inlineScriptsOf(html).scripts.filter(({ isCode, text }) => isCode && reads.test(text));
  const called = [...inline.map(({ text }) => text), ...files].flatMap((code) =>
    [...code.matchAll(NAME_IN_CALL)].map(([, name = '']) => name),
  );
  return [...new Set([...called, ...inline.flatMap(({ text }) => namesInStrings(text))])].slice(
    0,
    MAX_SOURCES,
  );
}

export function namesInStrings(code: string): string[] {
  return [...new Set([...code.matchAll(NAME_IN_STRING)].map(([, , name = '']) => name))];
}

const FRAGMENT: Source = {
  name: '#',
  kind: 'fragment',
  put({ address }, value, isDecoded) {
    address.hash = isDecoded ? encoded(value, true) : value;
  },
};

/** For a page that has no parameters, and may take all that follows the question mark. */
const WHOLE_QUERY: Source = {
  name: '?',
  kind: 'query',
  put({ address }, value, isDecoded) {
    const named = address.search
      .slice(1)
      .split('&')
      .filter((part) => part.includes('='));
    address.search = [encoded(value, isDecoded), ...named].join('&');
  },
};

function parameter(name: string, url: URL): Source {
  return {
    name,
    kind: 'query',
    isLinked: url.searchParams.has(name),
    put({ address }, value, isDecoded) {
      address.search = replacing(address.search.slice(1), name, encoded(value, isDecoded));
    },
  };
}

/** A route's parameters, and its last segment where that may name a record. */
function routeSourcesOf({ hash }: URL): Source[] {
  const [route = '', query] = hash.split('?');
  const segment: Source = {
    name: '#/',
    kind: 'fragment',
    put({ address }, value, isDecoded) {
      const part = isDecoded ? encodeURIComponent(value) : value;
      address.hash = address.hash.replace(/(?<=^[^?]*\/)[^/?]*(?=\?|$)/, () => part);
    },
  };
  return [
    ...(/\w\/[^/]+$/.test(route) ? [segment] : []),
    ...[...new URLSearchParams(query).keys()].map(routeParameter),
  ];
}

function routeParameter(name: string): Source {
  return {
    name: `#${name}`,
    kind: 'fragment',
    put({ address }, value, isDecoded) {
      const [route, query = ''] = address.hash.split('?');
      address.hash = `${route}?${replacing(query, name, encoded(value, isDecoded))}`;
    },
  };
}

function planted(name: string, kind: Source['kind'], spell = (value: string) => value): Source {
  return {
    name,
    kind,
    put({ values }, value) {
      values[name] = spell(value);
    },
  };
}

/** As little as will do: a page may use the text as it is, or decode only some of it. One that decodes all may split it at `=`. */
function encoded(value: string, isDecoded: boolean): string {
  return value.replace(isDecoded ? /[%&#+?\n=]/g : /[%&#+\n]/g, encodeURIComponent);
}

function replacing(query: string, name: string, value: string): string {
  const parts = query === '' ? [] : query.split('&');
  const at = parts.findIndex((part) => part.includes('=') && new URLSearchParams(part).has(name));
  return parts.toSpliced(at < 0 ? parts.length : at, 1, `${encodeURIComponent(name)}=${value}`).join('&');
}
