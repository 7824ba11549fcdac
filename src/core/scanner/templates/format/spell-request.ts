import type { HttpRequest } from '../../../platform/net/http-message.js';
import { targetOf, WrittenUrl } from '../../../platform/net/written-url.js';
import { LIMITS } from '../../../shared/catalogue/limits.js';
import { evaluate } from '../language/evaluate.js';
import { percentEncoded } from '../language/functions.js';
import type { Expression } from '../language/syntax.js';
import { fromBytes, isAscii, type Lookup, textOf, Unsupported } from '../language/values.js';
import type { HttpBlock, RequestPattern } from './http-block.js';

const MAX_LENGTH = { header: 8192, body: 64 * 1024 };

/** Fills in a request. Throws `EvaluationError` if a value is missing, and `Unsupported` if it may not be sent. */
export function spellRequest(
  pattern: RequestPattern,
  block: HttpBlock,
  folder: URL,
  lookup: Lookup,
): HttpRequest {
  const fill = (text: Expression, maxLength: number): string => {
    const filled = textOf(evaluate(text, lookup, block['skip-variables-check']));
    if (filled.length > maxLength) throw new Unsupported('it sends an oversized request');
    return filled;
  };

  const headers = pattern.headers
    .map(([name, value]) => [name, fill(value, MAX_LENGTH.header)] as const)
    .filter(([name, value]) => name !== 'host' || value !== folder.host);
  if (headers.some(([, value]) => /[^\t -~\x80-\xff]/.test(value)))
    throw new Unsupported('a header holds a control character');
  const url = urlIn(fill(pattern.target, LIMITS.urlLength), block, folder);
  const request: HttpRequest = { method: pattern.method, url, headers: Object.fromEntries(headers) };
  if (pattern.body) {
    const bytes = fill(pattern.body, MAX_LENGTH.body);
    request.body = fromBytes(bytes);
    if (request.body === bytes && !isAscii(bytes)) request.charset = 'latin1';
  }
  return request;
}

/** The request with each of its texts changed. */
export function rewritten(request: HttpRequest, rewrite: (text: string) => string): HttpRequest {
  const { url, headers = {}, body } = request;
  return {
    ...request,
    url: new WrittenUrl(url.origin, rewrite(targetOf(url))),
    headers: Object.fromEntries(Object.entries(headers).map(([name, value]) => [name, rewrite(value)])),
    body: body && rewrite(body),
  };
}

/** Only what a request line cannot hold is encoded. */
function urlIn(text: string, block: HttpBlock, folder: URL): URL {
  const [origin, written] = onHost(text, block, folder);
  const [path = '', query] = written
    .replace(/#.*/s, (fragment) => (block.unsafe && block.isRaw ? fragment : ''))
    .split(/\?(.*)/s);
  const target = (path || '/') + (query === undefined ? '' : `?${query.replaceAll(' ', '+')}`);
  return new WrittenUrl(origin, target.replace(/[^!-~]/g, percentEncoded));
}

/** A template may name another port of the host, which the scope then judges. */
function onHost(text: string, block: HttpBlock, folder: URL): [origin: string, target: string] {
  const { origin, pathname, protocol, hostname } = folder;
  const base = pathname.replace(/\/$/, '');
  if (block.isRaw && !/^https?:\/\//i.test(text)) {
    const path = text.startsWith('/') ? text : `/${text}`;
    return [origin, block['disable-path-automerge'] || path.startsWith(pathname) ? path : base + path];
  }
  const rest = text.startsWith(origin) ? text.slice(origin.length) : text;
  const [, port, onPort = ''] =
    /^:(\d{1,5})(.*)/s.exec(rest.startsWith(base) ? rest.slice(base.length) : rest) ?? [];
  const target = port === undefined ? rest : onPort;
  // Anything else after the origin, such as `.example.com` or `@example.com`, would name another host.
  if (!text.startsWith(origin) || !/^(?:[/?#]|$)/.test(target) || Number(port) > 65_535)
    throw new Unsupported('a path does not stay under {{BaseURL}} or {{RootURL}}');
  return port === undefined
    ? [origin, rest === base ? pathname : rest]
    : [`${protocol}//${hostname}:${port}`, target];
}
