import { extractSourceMaps } from './css.js';
import type { Document } from './document.js';
import { extractUrls, looksLikeUrl } from './text.js';

// From any quote to the next, without pairing them: that also finds the attributes of markup inside a string.
const BETWEEN_QUOTES = /["'`]([^\s"'`<>]{1,2048})(?=["'`])/g;
const TAKES_A_URL =
  /(?:\b(?:fetch|open|assign|replace|ajax|getJSON|axios(?:\.\w+)?|Worker|EventSource|importScripts)\(|\b(?:href|src|url|action|location)["']?\s*[=:]|["']GET["'],)\s*$/;
const IMPORTS = /\b(?:from|import\(?)\s*$/;
const RELATIVE_PATH = /^[\w-]+[/?][\w./?=&%-]*$/;
const CONTEXT_LENGTH = 24;

/** The strings of a script or of JSON that look like URLs. */
export function extractScript(script: string, document: Document, isOwnFile = false): void {
  for (const { 1: literal = '', index } of script.matchAll(BETWEEN_QUOTES)) {
    if (!/[/.?\\]/.test(literal)) continue;
    // Of a template, only the fixed start is known.
    const url = unescapeScript(literal).replace(/\$?\{.*/, '');
    const before = (): string => script.slice(Math.max(0, index - CONTEXT_LENGTH), index);
    if (!looksLikeUrl(url) && !(RELATIVE_PATH.test(url) && TAKES_A_URL.test(before()))) continue;
    document.add({ url, use: 'mention', isRelativeToPage: isOwnFile && !IMPORTS.test(before()) });
  }
  extractUrls(script, document);
  extractSourceMaps(script, document);
}

function unescapeScript(literal: string): string {
  return literal.replace(
    /\\(?:u([\da-f]{4})|x([\da-f]{2})|(\/|$))/gi,
    (_, unicode?: string, byte?: string, rest = '') =>
      (unicode ?? byte) ? String.fromCharCode(Number.parseInt(unicode ?? byte ?? '', 16)) : rest,
  );
}
