import bidiFactory from 'bidi-js';
import { LineBreaker } from 'linebreak';
import { type Face, RIGHT_TO_LEFT } from './face.js';
import { type Family, Fonts } from './fonts.js';

// Its declarations describe the CommonJS build, whose default export TypeScript sees one level down.
const bidi = (bidiFactory as unknown as typeof bidiFactory.default)();

const ASCII = /^[ -~]*$/;
const CLUSTERS = /\P{M}\p{M}*|\p{M}+/gu;
const RIGHT_TO_LEFT_SCRIPTS = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]/;
/** Scripts whose glyphs are reordered or merged, so that text cannot be read back from them. */
const REORDERED_SCRIPTS = /[\p{Script=Devanagari}\p{Script=Thai}]/u;
const VARIATION_SELECTORS = /[\ufe00-\ufe0f\u{e0100}-\u{e01ef}]/gu;
const NO_GLYPH = '\ufffd';
const MAX_KEPT_CHARACTERS = 50_000;

export interface TextStyle {
  family: Family;
  size: number;
  colour: string;
}

export interface Line {
  text: string;
  /** Of the paragraph that it belongs to. */
  direction: 'ltr' | 'rtl';
}

/** Text in one font and one direction. */
interface TextRun {
  face: Face;
  level: number;
  start: number;
  text: string;
  drawn: string;
}

/** Breaks, orders and draws text in any mix of scripts. PDFKit's own layout knows one font and one direction. */
export class Typesetter {
  readonly #fonts: Fonts;
  /** The name of each font in the pages' resources. */
  readonly #fontIds = new Map<Face, string | undefined>();
  readonly #keptWords = new Set<string>();
  #keptCharacters = 0;

  constructor(readonly pdf: PDFKit.PDFDocument) {
    this.#fonts = new Fonts(pdf);
  }

  widthOf(text: string, { family, size }: TextStyle): number {
    const runs = this.#runsOf({ text, direction: 'ltr' }, family);
    return runs.reduce((width, { face, drawn }) => width + face.widthOf(drawn), 0) * size;
  }

  /** At least one line. */
  wrap(text: string, style: TextStyle, width: number): Line[] {
    return text.split('\n').flatMap((raw) => {
      const paragraph = raw.normalize().replace(VARIATION_SELECTORS, '');
      const direction = style.family === 'mono' ? 'ltr' : directionOf(paragraph);
      return this.#break(paragraph, style, width).map((line) => ({ text: line, direction }));
    });
  }

  /** One line, which ends in an ellipsis if the text needs more. */
  fit(text: string, style: TextStyle, width: number): Line {
    const [whole = { text, direction: 'ltr' }, more] = this.wrap(text, style, width);
    if (!more) return whole;
    const [start] = this.#cut(text, style, width - this.widthOf('…', style));
    return { ...whole, text: `${start?.trimEnd()}…` };
  }

  draw(line: Line, style: TextStyle, left: number, baseline: number): void {
    let x = left;
    for (const { face, text, drawn, level } of this.#runsOf(line, style.family)) {
      const isRightToLeft = level % 2 === 1;
      const needsOwnText = !isRightToLeft && (drawn !== text || REORDERED_SCRIPTS.test(text));

      this.pdf.font(face.name, style.size).fillColor(style.colour);
      // With features, PDFKit shapes the run whole instead of word by word from the left.
      const features = isRightToLeft || !this.#mayKeepWordsOf(drawn) ? [] : undefined;
      const paint = (): void => {
        this.pdf.text(drawn, x, baseline, { lineBreak: false, baseline: 'alphabetic', features });
        // A font's first use adds it to the page's resources.
        if (!this.#fontIds.has(face)) this.#fontIds.set(face, Object.keys(this.pdf.page.fonts).at(-1));
      };
      if (needsOwnText) this.#paintAs(text, face, style.size, paint);
      else paint();
      x += face.widthOf(drawn) * style.size;
    }
  }

  /** PDFKit keeps each word that it lays out by itself, at 200 bytes a letter. That is fast, but ids and URLs never end. */
  #mayKeepWordsOf(text: string): boolean {
    const fresh = text.split(' ').filter((word) => !this.#keptWords.has(word));
    if (this.#keptCharacters > MAX_KEPT_CHARACTERS) return fresh.length === 0;
    for (const word of fresh) {
      this.#keptWords.add(word);
      this.#keptCharacters += word.length;
    }
    return true;
  }

  /**
   * Says what the glyphs stand for. Poppler places that text by the font and the axes in force around it, where
   * PDFKit has no font and is upside down.
   */
  #paintAs(actual: string, face: Face, size: number, paint: () => unknown): void {
    const { pdf } = this;
    const flip = (): unknown => pdf.save().transform(1, 0, 0, -1, 0, pdf.page.height);
    flip();
    pdf.markContent('Span', { actual });
    flip();
    paint();
    pdf.restore().addContent(`/${this.#fontIds.get(face)} ${size} Tf`);
    // Poppler notices the font at the next restore.
    pdf.save().restore().endMarkedContent().restore();
  }

  #break(paragraph: string, style: TextStyle, width: number): string[] {
    if (this.widthOf(paragraph, style) <= width) return [paragraph];
    const lines: string[] = [];
    let [line, used] = ['', 0];
    for (const word of wordsOf(paragraph, style.family)) {
      const needed = this.widthOf(word.trimEnd(), style);
      if (needed > width) {
        const pieces = this.#cut(line + word, style, width);
        line = pieces.pop() ?? '';
        lines.push(...pieces);
        used = this.widthOf(line, style);
        continue;
      }
      if (used + needed > width) {
        lines.push(line.trimEnd());
        [line, used] = ['', 0];
      }
      line += word;
      used += this.widthOf(word, style);
    }
    return [...lines, line.trimEnd()];
  }

  /** Between any two letters. */
  #cut(text: string, style: TextStyle, width: number): string[] {
    const pieces: string[] = [];
    let [piece, used] = ['', 0];
    for (const cluster of text.match(CLUSTERS) ?? []) {
      const needed = this.widthOf(cluster, style);
      if (used + needed > width && piece !== '') {
        pieces.push(piece);
        [piece, used] = ['', 0];
      }
      piece += cluster;
      used += needed;
    }
    return [...pieces, piece];
  }

  /** From left to right. */
  #runsOf({ text, direction }: Line, family: Family): TextRun[] {
    const latin = this.#fonts.faceFor('a', family);
    if (latin && direction === 'ltr' && ASCII.test(text)) {
      return text === '' ? [] : [{ face: latin, level: 0, start: 0, text, drawn: text }];
    }

    const isMixed = direction === 'rtl' || RIGHT_TO_LEFT_SCRIPTS.test(text);
    const embedding = isMixed ? bidi.getEmbeddingLevels(text, direction) : undefined;
    const runs: TextRun[] = [];
    for (const { 0: cluster, index: start } of text.matchAll(CLUSTERS)) {
      const level = embedding?.levels[start] ?? 0;
      const last = runs.at(-1);
      const shown = (level % 2 === 1 && bidi.getMirroredCharacter(cluster)) || cluster;
      // A joiner shapes its neighbours, so it stays in their font.
      const inherited = /^[\u200c\u200d]$/.test(cluster) && last?.face.has(cluster) ? last.face : undefined;
      const found = inherited ?? this.#fonts.faceFor(shown, family);
      const face = found ?? this.#fonts.faceFor(NO_GLYPH, family);
      const drawn = found ? shown : NO_GLYPH;
      if (last && last.face === face && last.level === level) {
        last.text += cluster;
        last.drawn += drawn;
      } else if (face) {
        runs.push({
          face,
          level,
          start,
          text: cluster,
          drawn: level % 2 === 1 ? RIGHT_TO_LEFT + drawn : drawn,
        });
      }
    }
    if (!embedding) return runs;
    const places = new Map(bidi.getReorderedIndices(text, embedding).map((index, place) => [index, place]));
    return runs.sort((a, b) => (places.get(a.start) ?? 0) - (places.get(b.start) ?? 0));
  }
}

/** Code breaks at spaces alone, which keeps a URL that fits on a line whole. */
function wordsOf(paragraph: string, family: Family): string[] {
  if (family === 'mono') return paragraph.split(/(?<= )(?! )/);
  return [...new LineBreaker(paragraph)].map(({ substring }) => substring);
}

function directionOf(paragraph: string): Line['direction'] {
  return RIGHT_TO_LEFT_SCRIPTS.test(/\p{L}/u.exec(paragraph)?.[0] ?? '') ? 'rtl' : 'ltr';
}
