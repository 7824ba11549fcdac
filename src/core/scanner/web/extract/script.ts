import { extractSourceMaps } from './css.js';
import type { Document } from './document.js';
import { extractProse, extractUrls, looksLikeUrl } from './text.js';

// From any quote to the next, without pairing them: that also finds the attributes of markup inside a string.
const BETWEEN_QUOTES = /["'`]([^\s"'`<>]{1,2048})(?=["'`])/g;
const TAKES_A_URL =
  /(?:\b(?:fetch|open|assign|replace|ajax|getJSON|axios(?:\.\w+)?|Worker|EventSource|importScripts)\(|\b(?:href|src|url|action|location)["']?\s*[=:]|["']GET["'],)\s*$/;
/** What follows is a path whose start is kept elsewhere, and is most likely the root of the site. */
const TAKES_A_PATH =
  /(?:(?:url|uri|path|endpoint)["']?\s*[=:]|(?:url|uri|base|root|origin|api|prefix)\w{0,10}\s*\+|\b(?:\$|api|http|client)\.(?:get|post)\()\s*$/i;
const LEADING_VARIABLE = /^\$\{[\w.]{1,60}\}/;
const COMMENT = /(?<=^|[\s;{}])(?:\/\/[ \t][^\n]{1,500}|\/\*[^*]{1,500}|\*[ \t][^\n;(){}]{1,500}$)/gm;
const IMPORTS = /\b(?:from|import\(?)\s*$/;
const RELATIVE_PATH = /^[\w-]+[/?][\w./?=&%-]*$/;
const CONTEXT_LENGTH = 24;

/** The strings of a script or of JSON that look like URLs. */
export function extractScript(script: string, document: Document, isOwnFile = false): void {
  for (const { 1: literal = '', index } of script.matchAll(BETWEEN_QUOTES)) {
    if (!/[/.?\\]/.test(literal)) continue;
    // Of a template, only the fixed start is known, or what follows its base.
    const hasBase = LEADING_VARIABLE.test(literal);
    const url = unescapeScript(literal.replace(LEADING_VARIABLE, '')).replace(/\$?\{.*/, '');
    const before = (): string => script.slice(Math.max(0, index - CONTEXT_LENGTH), index);
    const isRelative = RELATIVE_PATH.test(url);
    if (hasBase ? /^\/[a-z]{2}/i.test(url) : looksLikeUrl(url) || (isRelative && TAKES_A_URL.test(before())))
      document.add({ url, use: 'mention', isRelativeToPage: isOwnFile && !IMPORTS.test(before()) });
    else if (isRelative && (/^api\//.test(url) || (url.includes('/') && TAKES_A_PATH.test(before()))))
      document.add({ url: `/${url}`, use: 'mention', isRelativeToPage: isOwnFile });
  }
  for (const [comment] of script.matchAll(COMMENT)) extractProse(comment.slice(2), document, isOwnFile);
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
