import type { Page } from '../../../web/pages/page.js';

const LINKS_OF_AN_ARTICLE = 5;
const HEADINGS_OF_AN_ARTICLE = 2;
const SENTENCES_OF_A_DOCUMENT = 2;

const DOCUMENT_NAME = /\.(?:md|markdown|mdx|rst|adoc|asciidoc|textile)$|\/readme(?:\.\w+)?$/i;
const QUOTING_TAG = /<(\/?)(code|samp|textarea|blockquote|pre)\b[^<>]{0,500}>/gi;
const JSON_STRING = /"(?:[^"\\]|\\.)*"?/gs;
const FENCE = /^ {0,3}(?:```|~~~).*$/m;
/** Six plain words in a row, or a run of a script that is written without spaces. Neither is in a frame. */
const SENTENCE =
  /(?:(?<!\S)\p{L}{1,30}[,.:]? ){6}|[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]{10}/u;

/** A page's text without what it only quotes, as documentation and bug reports do. A failed request quotes nothing. */
export function ownOutputIn(text: string, page: Page): string {
  if (!page.isSuccess) return text;
  if (DOCUMENT_NAME.test(page.url.pathname) || page.header('content-type')?.includes('markdown')) return '';
  if (page.kind === 'text') return isDocument(text) ? '' : text;
  if (page.kind === 'json')
    return text.replace(JSON_STRING, (value) => (isDocument(value.replaceAll('\\n', '\n')) ? '""' : value));
  return withoutQuotes(text, isArticle(text, page));
}

/** An error has one message, or repeats it. A document says several things, or sets its code apart. */
function isDocument(text: string): boolean {
  if (FENCE.test(text)) return true;
  const sentences = text
    .split('\n')
    .filter((line) => SENTENCE.test(line) && !/\w(?:Error|Exception)\b|:\d|line \d/.test(line));
  return new Set(sentences).size >= SENTENCES_OF_A_DOCUMENT;
}

function isArticle(html: string, page: Page): boolean {
  return (
    /<article\b/i.test(html) ||
    (html.match(/<h[1-6]\b/gi)?.length ?? 0) >= HEADINGS_OF_AN_ARTICLE ||
    page.links.filter(({ use }) => use === 'link').length >= LINKS_OF_AN_ARTICLE
  );
}

/** A bare page with a `pre` is how many frameworks print a failure. */
function withoutQuotes(html: string, isPreQuote: boolean): string {
  const pieces: string[] = [];
  let [depth, from] = [0, 0];
  for (const { 0: tag, 1: closes, 2: name = '', index } of html.matchAll(QUOTING_TAG)) {
    if (!isPreQuote && name.toLowerCase() === 'pre') continue;
    if (depth === 0) pieces.push(html.slice(from, index));
    depth = Math.max(0, depth + (closes ? -1 : 1));
    from = index + tag.length;
  }
  return [...pieces, depth === 0 ? html.slice(from) : ''].join('\n');
}
