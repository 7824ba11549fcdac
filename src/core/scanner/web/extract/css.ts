import type { Document } from './document.js';
import { extractUrlsAndPaths } from './text.js';

const QUOTED = String.raw`"([^"\n]{1,2048})"|'([^'\n]{1,2048})'`;
const URL_FUNCTION = new RegExp(
  String.raw`(@import\s{0,20})?url\(\s{0,100}(?:${QUOTED}|((?:\\.|[^\s"'()\\]){1,2048}))`,
  'gi',
);
const IMPORTED_STRING = new RegExp(String.raw`@import\s{0,20}(?:${QUOTED})`, 'gi');
const IMAGE_SET = /image-set\(([^;{}()]{1,2048})/gi;
const SOURCE_MAP = /[#@] sourceMappingURL=([^\s*'"]{1,2048})/g;

export function extractCss(sheet: string, document: Document): void {
  const { css, comments } = withoutComments(sheet);
  extractUrlsAndPaths(comments, document);
  for (const [, isImport, ...forms] of css.matchAll(URL_FUNCTION)) {
    document.add({ url: unescapeCss(forms.join('')), use: isImport ? 'active' : 'passive' });
  }
  for (const [, ...forms] of css.matchAll(IMPORTED_STRING))
    document.add({ url: unescapeCss(forms.join('')), use: 'active' });
  for (const [, set = ''] of css.matchAll(IMAGE_SET)) {
    for (const [, ...forms] of set.matchAll(new RegExp(QUOTED, 'g')))
      document.add({ url: unescapeCss(forms.join('')), use: 'passive' });
  }
  extractSourceMaps(comments, document);
}

/** Also without the URLs of `@namespace` rules, which are names and are never fetched. */
function withoutComments(sheet: string): { css: string; comments: string } {
  const [first = '', ...rest] = sheet.split('/*');
  const [css, comments] = [[first], [] as string[]];
  for (const piece of rest) {
    const end = piece.indexOf('*/');
    comments.push(end < 0 ? '' : piece.slice(0, end));
    css.push(end < 0 ? `/*${piece}` : piece.slice(end + 2));
  }
  return { css: css.join('').replace(/@namespace[^;{}]{0,300}/gi, ''), comments: comments.join('\n') };
}

export function extractSourceMaps(text: string, document: Document): void {
  for (const [, url = ''] of text.matchAll(SOURCE_MAP)) document.add({ url, use: 'mention' });
}

function unescapeCss(text: string): string {
  return text.replace(/\\(?:([\da-f]{1,6})\s?|(.))/gi, (_, hex: string | undefined, character: string) =>
    hex ? String.fromCodePoint(Math.min(Number.parseInt(hex, 16), 0x10ffff)) : character,
  );
}
