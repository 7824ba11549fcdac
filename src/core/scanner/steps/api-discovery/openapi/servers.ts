import { type Entries, listOf, recordOf, textOf } from '../../../web/api/json.js';
import { resolveUrl } from '../../../web/pages/resolve-url.js';
import { BOUNDS } from '../bounds.js';

/** The base URLs that a description names for an operation. Relative ones start from `home`. */
export function serversOf(document: Entries, pathItem: Entries, operation: Entries, home: URL): URL[] {
  const declared = [operation, pathItem, document]
    .map(({ servers }) => listOf(servers))
    .find((list) => list.length);
  const texts = declared?.slice(0, BOUNDS.servers).map(expand) ?? swaggerServers(document, home);
  return texts.flatMap((text) => resolveUrl(text, home) ?? []);
}

function expand(server: unknown): string {
  const { url, variables } = recordOf(server);
  const text = (textOf(url) ?? textOf(server) ?? '/')
    .slice(0, BOUNDS.textLength)
    .replace(/\{+([^{}]*)\}+/g, (_, name: string) => {
      const variable = recordOf(recordOf(variables)[name]);
      const value = variable.default ?? listOf(variable.enum)[0];
      return typeof value === 'number' ? String(value) : (textOf(value)?.slice(0, BOUNDS.textLength) ?? '');
    });
  // Authors leave out the scheme, which would turn the host into a folder.
  const startsWithHost = /^(?:localhost|(?:[\w-]+\.)+[a-z]{2,}|\d+(?:\.\d+){3})(?::\d+)?(?:\/|$)/i.test(text);
  if (startsWithHost) return `//${text}`;
  // Where a variable had no value, only the path is left to go by.
  return URL.canParse(text, 'http://parapet.invalid') ? text || '/' : text.replace(/^[^/]*\/\/[^/]*\/?/, '/');
}

function swaggerServers({ host, basePath, schemes }: Entries, home: URL): string[] {
  const path = `/${(textOf(basePath) ?? '').replace(/^\/+/, '')}`;
  const name = textOf(host)?.replace(/^https?:\/\/|\/$/g, '');
  if (!name || name === home.host) return [path];
  const named = ['https', 'http'].filter((scheme) => listOf(schemes).includes(scheme));
  const prefixes = named.length > 0 ? named.map((scheme) => `${scheme}:`) : [home.protocol];
  const urls = prefixes.map((prefix) => `${prefix}//${name}${path}`).filter((url) => URL.canParse(url));
  return urls.length > 0 ? urls : [path];
}
