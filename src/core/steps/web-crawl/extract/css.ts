import type { Document } from './document.js';

const QUOTED = String.raw`"([^"\n]{1,2048})"|'([^'\n]{1,2048})'`;
const URL_FUNCTION = new RegExp(
  String.raw`(@import\s{0,20})?url\(\s{0,100}(?:${QUOTED}|((?:\\.|[^\s"'()\\]){1,2048}))`,
  'gi',
);
const IMPORTED_STRING = new RegExp(String.raw`@import\s{0,20}(?:${QUOTED})`, 'gi');
const IMAGE_SET = /image-set\(([^;{}()]{1,2048})/gi;
const SOURCE_MAP = /[#@] sourceMappingURL=([^\s*'"]{1,2048})/g;

export function extractCss(css: string, document: Document): void {
  for (const [, isImport, ...forms] of css.matchAll(URL_FUNCTION)) {
    document.add({ url: unescapeCss(forms.join('')), use: isImport ? 'active' : 'passive' });
  }
  for (const [, ...forms] of css.matchAll(IMPORTED_STRING))
    document.add({ url: unescapeCss(forms.join('')), use: 'active' });
  for (const [, set = ''] of css.matchAll(IMAGE_SET)) {
    for (const [, ...forms] of set.matchAll(new RegExp(QUOTED, 'g')))
      document.add({ url: unescapeCss(forms.join('')), use: 'passive' });
  }
  extractSourceMaps(css, document);
}

export function extractSourceMaps(text: string, document: Document): void {
  for (const [, url = ''] of text.matchAll(SOURCE_MAP)) document.add({ url, use: 'mention' });
}

function unescapeCss(text: string): string {
  return text.replace(/\\(?:([\da-f]{1,6})\s?|(.))/gi, (_, hex: string | undefined, character: string) =>
    hex ? String.fromCodePoint(Math.min(Number.parseInt(hex, 16), 0x10ffff)) : character,
  );
}
