import { isUtf8 } from 'node:buffer';
import { getEncoding } from 'encoding-sniffer';
import iconv from 'iconv-lite';
import {
  type HttpResponse,
  headerValue,
  headerValues,
  mediaTypeOf,
  type ResponseHead,
} from '../../../platform/net/http-message.js';
import { LIMITS } from '../../../shared/catalogue/limits.js';
import { extractCss } from './css.js';
import { Document } from './document.js';
import { extractHeaders } from './headers.js';
import { extractHtml } from './html.js';
import { extractScript } from './script.js';
import { extractRobots, extractXml } from './site-files.js';
import { extractProse } from './text.js';

export type ContentKind = 'html' | 'css' | 'script' | 'json' | 'xml' | 'text' | 'binary';

export interface Content {
  kind: ContentKind;
  text: string;
  /** The name of its character encoding. */
  encoding: string;
  document: Document;
}

const KINDS_BY_TYPE: readonly [RegExp, ContentKind][] = [
  [/html/, 'html'],
  [/^text\/css$/, 'css'],
  [/(?:java|ecma)script/, 'script'],
  [/json$/, 'json'],
  [/[/+]xml$/, 'xml'],
  [/^text\/(?:event-stream|csv|tab-separated-values|calendar)$/, 'binary'],
];
const KINDS_BY_ENDING: readonly [RegExp, ContentKind][] = [
  [/\.css$/i, 'css'],
  [/\.m?js$/i, 'script'],
  [/\.(?:json|webmanifest)$/i, 'json'],
  [/\.xml(?:\.gz)?$/i, 'xml'],
  [/\.txt(?:\.gz)?$/i, 'text'],
];

/** By the declared type, or where that says little, by the file's ending. */
export function kindOf(head: ResponseHead): ContentKind {
  // A download is shown by no browser, and may be of any size.
  const isLarge = Number(headerValue(head, 'content-length')) > LIMITS.bodyBytes;
  if (isLarge && /^\s*attachment/i.test(headerValue(head, 'content-disposition') ?? '')) return 'binary';

  const type = mediaTypeOf(head) ?? 'text/plain';
  const declared = KINDS_BY_TYPE.find(([pattern]) => pattern.test(type))?.[1];
  const isVague = /^text\/|octet-stream|gzip/.test(type);
  const byEnding = isVague
    ? KINDS_BY_ENDING.find(([pattern]) => pattern.test(head.url.pathname))?.[1]
    : undefined;
  return declared ?? byEnding ?? (type.startsWith('text/') ? 'text' : 'binary');
}

export function readContent(response: HttpResponse): Content {
  // A binary body is read only when something has said that it is a sitemap.
  const declared = kindOf(response) === 'binary' && response.body.length > 0 ? 'text' : kindOf(response);
  const encoding = encodingOf(response);
  const text = declared === 'binary' ? '' : iconv.decode(response.body, encoding);
  const kind = declared === 'text' && !mediaTypeOf(response) ? sniff(text) : declared;

  const document = new Document();
  extractHeaders(response, document);
  if (response.url.pathname === '/robots.txt') extractRobots(text, document);
  if (kind === 'html') extractHtml(text, document);
  else if (kind === 'css') extractCss(text, document);
  else if (kind === 'script' || kind === 'json') extractScript(text, document, kind === 'script');
  else if (kind === 'xml' || /^\s*<(?:\?xml|urlset|sitemapindex)/.test(text.slice(0, 200)))
    extractXml(text, document);
  else extractProse(text, document);
  return { kind, text, encoding, document };
}

export function decodeBody(response: HttpResponse): string {
  return iconv.decode(response.body, encodingOf(response));
}

/** As a browser decides: a byte order mark, the header, a tag near the start, and then a guess. */
export function encodingOf(response: HttpResponse): string {
  const label = /charset\s*=\s*["']?([\w.:-]+)/i.exec(
    headerValues(response, 'content-type').at(-1) ?? '',
  )?.[1];
  const guess = isUtf8(response.body) || response.cut !== null ? 'UTF-8' : 'windows-1252';
  const encoding = getEncoding(response.body.subarray(0, 4096), {
    transportLayerEncodingLabel: label,
    defaultEncoding: guess,
    maxBytes: 4096,
  });
  return iconv.encodingExists(encoding) ? encoding : guess;
}

function sniff(text: string): ContentKind {
  const start = text.slice(0, 500).trimStart();
  if (/^<(?:\?xml|urlset|sitemapindex)/.test(start)) return 'xml';
  return /<[a-z!]/i.test(start) ? 'html' : 'text';
}
