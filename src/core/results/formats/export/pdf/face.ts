import type { Font, Glyph, GlyphPosition } from 'fontkit';
import { memoized } from '../../../../shared/support/memo.js';

/** Starts a text that is to be shaped from right to left. A document's own text never holds it. */
export const RIGHT_TO_LEFT = '\u200f';

/** What cannot be drawn one character after another. */
const NEEDS_SHAPING = /[\p{M}\p{Script=Arabic}\p{Script=Devanagari}\p{Script=Thai}\u200f]/u;

/** Lam and alef share one glyph. Each alef borrows a blank glyph that nothing else draws, to be read from. */
const BLANKS_FOR_ALEFS = new Map([
  [0x627, 0x202a],
  [0x622, 0x202b],
  [0x623, 0x202c],
  [0x625, 0x202d],
]);

const MAX_MEASURED = 20_000;

type Placed = [glyph: Pick<Glyph, 'id' | 'codePoints' | 'advanceWidth'>, position: GlyphPosition];

/** One font file. */
export class Face {
  /** Of single characters, and of texts that needed shaping. */
  readonly #advanceOf = memoized(
    (text) => this.#place(text).reduce((width, [, { xAdvance }]) => width + xAdvance, 0),
    MAX_MEASURED,
  );
  readonly #glyphOf = memoized(
    (character) => this.font.glyphForCodePoint(character.codePointAt(0) ?? 0),
    MAX_MEASURED,
  );

  constructor(
    readonly name: string,
    readonly font: Font,
  ) {}

  has(character: string): boolean {
    return this.font.hasGlyphForCodePoint(character.codePointAt(0) ?? 0);
  }

  /** In ems. */
  widthOf(text: string): number {
    let width = 0;
    for (const piece of NEEDS_SHAPING.test(text) ? [text] : text) width += this.#advanceOf(piece);
    return width / this.font.unitsPerEm;
  }

  /** The font as PDFKit takes it, but laid out as it was measured. PDFKit alone would guess the direction. */
  forPdfKit(): Font {
    const layout = (text: string): object => {
      const placed = this.#place(text);
      const positions = placed.map(([, position]) => position);
      return {
        glyphs: placed.map(([glyph]) => glyph),
        positions,
        get advanceWidth(): number {
          return positions.reduce((width, { xAdvance }) => width + xAdvance, 0);
        },
      };
    };
    const { font } = this;
    return new Proxy(font, {
      get: (_, key) => {
        const member: unknown = key === 'layout' ? layout : Reflect.get(font, key);
        return typeof member === 'function' ? member.bind(font) : member;
      },
    });
  }

  /** From left to right. */
  #place(text: string): Placed[] {
    if (!NEEDS_SHAPING.test(text)) {
      return [...text].map((character) => {
        const glyph = this.#glyphOf(character);
        return [glyph, advancing(glyph.advanceWidth)];
      });
    }
    const direction = text.startsWith(RIGHT_TO_LEFT) ? 'rtl' : 'ltr';
    const features = { liga: false, kern: false };
    const { glyphs, positions } = this.font.layout(
      text.replace(RIGHT_TO_LEFT, ''),
      features,
      null,
      null,
      direction,
    );
    return glyphs.flatMap((glyph, index) => this.#parted([glyph, positions[index] ?? advancing(0)]));
  }

  /** Readers disagree about the order of two letters in one right-to-left glyph, and agree about two glyphs. */
  #parted([glyph, position]: Placed): Placed[] {
    const [lam = 0, alef = 0] = glyph.codePoints;
    const blank = BLANKS_FOR_ALEFS.get(alef);
    if (!blank || !this.font.hasGlyphForCodePoint(blank)) return [[glyph, position]];
    return [
      [{ id: this.font.glyphForCodePoint(blank).id, codePoints: [alef], advanceWidth: 0 }, advancing(0)],
      [{ id: glyph.id, codePoints: [lam], advanceWidth: glyph.advanceWidth }, position],
    ];
  }
}

function advancing(xAdvance: number): GlyphPosition {
  return { xAdvance, yAdvance: 0, xOffset: 0, yOffset: 0 };
}
