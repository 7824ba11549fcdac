import type { Document } from './document.js';

// Every pattern in this folder is bounded or cannot backtrack: they run over megabytes of untrusted text.
const ABSOLUTE_URL = /\bhttps?:\/\/[^\s"'`<>\\]{1,2048}/gi;
const BARE_PATH = /(?<=^|[\s(=:,])\/[\w.~%-][^\s"'`<>\\]{0,2048}/g;

/** Whole URLs in running text. */
export function extractUrls(text: string, document: Document): void {
  if (text.includes('://')) addAll(text, ABSOLUTE_URL, document);
}

/** Also paths on their own, as comments and plain files hold them. */
export function extractUrlsAndPaths(text: string, document: Document): void {
  extractUrls(text, document);
  addAll(text, BARE_PATH, document);
}

/** Whether a value that could be anything is meant as a URL. */
export function looksLikeUrl(value: string): boolean {
  if (/[\s<>{}]/.test(value)) return false;
  return /^(?:https?:\/\/|\/\/?[\w~%.-]|\.\.?\/)/i.test(value) || FILE_NAME.test(value);
}

const FILE_NAME =
  /^\w[\w./~%-]{0,200}\.(?:html?|php|aspx?|jsp|cgi|do|action|json|xml|txt|m?js|css|pdf|wasm)(?:$|[?#])/i;

function addAll(text: string, pattern: RegExp, document: Document): void {
  for (const [match] of text.matchAll(pattern)) {
    let end = match.length;
    while ('.,;:!?)]}*'.includes(match[end - 1] ?? 'x')) end--;
    document.add({ url: match.slice(0, end).replace(/\$?\{.*/, ''), use: 'mention' });
  }
}
