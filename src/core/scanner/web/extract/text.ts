import type { Document } from './document.js';

// Every pattern in this folder is bounded or cannot backtrack: they run over megabytes of untrusted text.
const ABSOLUTE_URL = /\bhttps?:\/\/[^\s"'`<>\\]{1,2048}/gi;
const BARE_PATH = /(?<=^|[\s(=:,])(?:\.\.?(?=\/)(?:\/\.\.(?=\/)){0,10})?\/[\w.~%-][^\s"'`<>\\]{0,2048}/g;
/** With a folder or a query, since a name such as Node.js is no file. */
const RELATIVE_FILE =
  /(?<=^|[\s(=:,])(?:(?:[\w-]{1,60}\/){1,10}[\w.-]{1,100}\.(?:html?|php|aspx?|jsp|cgi|json|xml|txt|pdf)\b|[\w-]{1,100}\.(?:php|aspx?|jsp|cgi)(?=\?\w))(?:\?[^\s"'`<>\\]{1,2048})?/g;
/** Most paths in prose and in the comments of code are of some file system, so a document gives only a few. */
const MAX_PATHS_IN_PROSE = 10;

/** Whole URLs in running text. */
export function extractUrls(text: string, document: Document): void {
  if (text.includes('://')) addAll(text, ABSOLUTE_URL, document);
}

/** Also paths on their own, as comments and plain files hold them. */
export function extractUrlsAndPaths(text: string, document: Document): void {
  extractUrls(text, document);
  addAll(text, BARE_PATH, document);
  addAll(text, RELATIVE_FILE, document);
}

/** The same for what was written for people to read. */
export function extractProse(text: string, document: Document, isRelativeToPage = false): void {
  extractUrls(text, document);
  if (!/[/?]/.test(text)) return;
  for (const pattern of [BARE_PATH, RELATIVE_FILE]) {
    for (const [match] of text.matchAll(pattern)) {
      if (document.pathsInProse >= MAX_PATHS_IN_PROSE) return;
      const url = withoutPunctuation(match);
      if (/[a-z]{2}/i.test(url) && document.add({ url, use: 'mention', isRelativeToPage }))
        document.pathsInProse++;
    }
  }
}

/** Whether a value that could be anything is meant as a URL. */
export function looksLikeUrl(value: string): boolean {
  if (/[\s<>{}]/.test(value)) return false;
  return /^(?:https?:\/\/|\/\/?[\w~%.-]|\.\.?\/)/i.test(value) || FILE_NAME.test(value);
}

const FILE_NAME =
  /^\w[\w./~%-]{0,200}\.(?:html?|php|aspx?|jsp|cgi|do|action|json|xml|txt|m?js|css|pdf|wasm)(?:$|[?#])/i;

function addAll(text: string, pattern: RegExp, document: Document): void {
  for (const [match] of text.matchAll(pattern))
    document.add({ url: withoutPunctuation(match), use: 'mention' });
}

function withoutPunctuation(match: string): string {
  let end = match.length;
  while ('.,;:!?)]}*'.includes(match[end - 1] ?? 'x')) end--;
  return match.slice(0, end).replace(/\$?\{.*/, '');
}
