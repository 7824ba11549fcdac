import { kindOfDocument } from '../../../../platform/net/writes/graphql.js';
import { listSome, plural, printable, truncate } from '../../../../shared/support/text.js';
import { type Entries, type Json, listOf, parseJson, recordOf, textOf } from '../../../web/api/json.js';
import { resolveUrl } from '../../../web/pages/resolve-url.js';
import { BOUNDS } from '../bounds.js';
import { XML_TYPE } from '../xml-text.js';
import { pairsOf, Scrubber } from './scrubber.js';

const METHODS = ['GET', 'HEAD', 'POST', 'PUT', 'PATCH', 'DELETE'];
/** A browser sends these by itself, so they are not calls to the API. */
const BROWSER_METHODS = ['OPTIONS', 'CONNECT', 'TRACE'];
const STATIC_FILE = /\.(?:css|m?js|map|png|jpe?g|gif|svg|webp|avif|ico|woff2?|[ot]tf|eot|mp[34]|webm|wasm)$/i;
/** Any other header could be a credential. */
const KEPT_HEADER = /^(?:accept|x-requested-with|soapaction|(?:x-)?(?:api|accept)-version)$/;
const NO_BASE = new URL('http://parapet.invalid/');

interface HarPair {
  name: string;
  value: string;
  fileName?: string;
}

/** A request as HAR writes it, with no credential left. */
export interface RecordedRequest {
  method: string;
  url: string;
  /** Of the referer, only the origin. */
  headers: HarPair[];
  postData?: { mimeType: string; text?: string; params?: HarPair[] };
}

/** The requests of a HAR file that may be calls to the API. */
export function recordedRequests(document: Entries): RecordedRequest[] {
  const entries = listOf(recordOf(document.log).entries);
  const scrubber = new Scrubber(entries);
  return entries.flatMap((entry) => scrubRequest(recordOf(recordOf(entry).request), scrubber) ?? []);
}

/** Says which requests are left out because their method is not one that can be replayed. */
export function unknownMethodsIn(document: Entries): string[] {
  const methods = listOf(recordOf(document.log).entries)
    .map((entry) => methodOf(recordOf(recordOf(entry).request)))
    .filter((method) => ![...METHODS, ...BROWSER_METHODS].includes(method));
  if (methods.length === 0) return [];
  const names = [...new Set(methods)].map((method) => `"${printable(truncate(method, 20))}"`);
  return [`left out ${plural(methods.length, 'request')} with an unknown method (${listSome(names, 5)})`];
}

function methodOf(request: Entries): string {
  return textOf(request.method)?.trim().toUpperCase() ?? '';
}

/** A HAR file that holds these requests and nothing else. */
export function harOf(requests: readonly RecordedRequest[]): string {
  return JSON.stringify({ log: { entries: requests.map((request) => ({ request })) } });
}

function scrubRequest(request: Entries, scrubber: Scrubber): RecordedRequest | undefined {
  const method = methodOf(request);
  const url = absoluteUrl(textOf(request.url));
  if (!url || !METHODS.includes(method) || STATIC_FILE.test(url.pathname)) return undefined;
  const postData = recordOf(request.postData);
  const json = parseJson(textOf(postData.text) ?? '');
  if (isGraphqlWrite(json) || kindOfDocument(url.searchParams.get('query') ?? '') === 'mutation')
    return undefined;

  const headers = pairsOf(request.headers).flatMap(([written, value]): HarPair[] => {
    const name = written.toLowerCase();
    const referer = name === 'referer' ? absoluteUrl(value) : undefined;
    if (referer) return [{ name, value: referer.origin }];
    return KEPT_HEADER.test(name) && /^[ -~]{1,300}$/.test(value) ? [{ name, value }] : [];
  });
  return { method, url: scrubber.url(url), headers, postData: scrubBody(postData, json, scrubber) };
}

function scrubBody(
  postData: Entries,
  json: Json | undefined,
  scrubber: Scrubber,
): RecordedRequest['postData'] {
  const mimeType = textOf(postData.mimeType)?.split(';')[0]?.trim().toLowerCase() ?? '';
  const text = textOf(postData.text) ?? '';
  if (typeof json === 'object') return { mimeType, text: JSON.stringify(scrubber.json(json)) };
  if (XML_TYPE.test(mimeType) && text.length <= BOUNDS.documentLength)
    return { mimeType, text: scrubber.xml(text) };

  const isMultipart = mimeType === 'multipart/form-data';
  if (!isMultipart && mimeType !== 'application/x-www-form-urlencoded') return undefined;
  // Browsers disagree on whether `params` is decoded, so the text comes first.
  const written = isMultipart
    ? partsOf(text)
    : [...new URLSearchParams(text)].map(([name, value]) => ({ name, value }));
  const params = (written.length > 0 ? written : listOf(postData.params))
    .slice(0, BOUNDS.parameters)
    .map((param) => {
      const { name, value, fileName } = recordOf(param);
      const key = textOf(name) ?? '';
      if (typeof fileName === 'string') return { name: key, value: '', fileName: '' };
      return { name: key, value: scrubber.text(key, textOf(value) ?? '') };
    });
  return { mimeType, params };
}

function partsOf(text: string): HarPair[] {
  const [boundary = ''] = text.split('\r\n', 1);
  if (!boundary.startsWith('--')) return [];
  return text.split(boundary).flatMap((part) => {
    const [head = '', ...body] = part.split('\r\n\r\n');
    const name = /; name="([^"]*)"/.exec(head)?.[1];
    const fileName = head.includes('; filename=') ? '' : undefined;
    return name === undefined ? [] : [{ name, fileName, value: body.join('\r\n\r\n').replace(/\r\n$/, '') }];
  });
}

/** A persisted query does not show whether it writes. */
function isGraphqlWrite(json: Json | undefined): boolean {
  return (Array.isArray(json) ? json : [json]).map(recordOf).some(({ query, extensions }) => {
    return typeof query === 'string'
      ? kindOfDocument(query) === 'mutation'
      : 'persistedQuery' in recordOf(extensions);
  });
}

function absoluteUrl(text = ''): URL | undefined {
  return /^https?:\/\//i.test(text) ? resolveUrl(text, NO_BASE) : undefined;
}
