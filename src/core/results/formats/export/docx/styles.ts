// Every look is a named style, so that an editor changes it in one place.
import type { IParagraphStyleOptions, IStylesOptions } from 'docx';
import { COLOURS } from '../document/charts.js';

/** A4, in twentieths of a point. */
export const PAGE = { width: 11_906, height: 16_838, margin: 1080 } as const;
export const BODY_WIDTH = PAGE.width - 2 * PAGE.margin;

const FONT = 'Calibri';
const MONO = 'Consolas';

/** Word writes colours without the `#`. */
export function hex(colour: string): string {
  return colour.slice(1);
}

const ink = hex(COLOURS.ink);
const muted = hex(COLOURS.muted);
const brand = hex(COLOURS.brand);

type Look = Pick<IParagraphStyleOptions, 'run' | 'paragraph'>;

function headingOf(level: number, size: number, color: string, before: number): Look {
  return {
    run: { size, color, bold: true },
    paragraph: { outlineLevel: level - 1, keepNext: true, keepLines: true, spacing: { before, after: 100 } },
  };
}

const tight = { spacing: { after: 0 } };
const margins: Look = {
  run: { size: 16, color: muted },
  paragraph: tight,
};

/** By name. Sizes are in half points. */
const LOOKS = {
  Subtitle: { run: { size: 36, color: muted }, paragraph: { spacing: { after: 500 } } },
  'TOC Heading': { run: { size: 24, bold: true }, paragraph: { spacing: { before: 700, after: 120 } } },
  'TOC 1': { paragraph: { spacing: { after: 80 } } },
  Label: {
    run: { size: 17, color: muted, bold: true, allCaps: true },
    paragraph: { keepNext: true, spacing: { before: 140, after: 40 } },
  },
  Note: { run: { size: 18, color: muted } },
  Caption: { run: { size: 18, color: muted }, paragraph: { keepNext: true, spacing: { after: 40 } } },
  Warning: {
    run: { color: hex(COLOURS.warningInk) },
    paragraph: { shading: { fill: hex(COLOURS.warning) } },
  },
  Code: {
    run: { font: MONO, size: 16, noProof: true },
    paragraph: { shading: { fill: hex(COLOURS.panel) } },
  },
  'Table Text': { run: { size: 19 }, paragraph: tight },
  'Table Code': { run: { font: MONO, size: 16, noProof: true }, paragraph: tight },
  'Table Label': { run: { size: 19, color: muted }, paragraph: { ...tight, keepNext: true } },
  'Table Heading': { run: { size: 18, color: muted, bold: true }, paragraph: { ...tight, keepNext: true } },
  'Table Figure': { run: { size: 34, bold: true }, paragraph: tight },
  'After Table': { run: { size: 8 }, paragraph: tight },
  Header: margins,
  Footer: margins,
} satisfies Record<string, Look>;

export type StyleName = keyof typeof LOOKS;

export function styleId(name: StyleName): string {
  return name.replaceAll(' ', '');
}

export const STYLES: IStylesOptions = {
  default: {
    document: { run: { font: FONT, size: 21, color: ink, language: { value: 'en-GB' } } },
    title: {
      run: { size: 56, color: brand, bold: true },
      paragraph: { spacing: { before: 1400, after: 100 } },
    },
    heading1: headingOf(1, 34, brand, 400),
    heading2: headingOf(2, 26, ink, 320),
    heading3: headingOf(3, 22, ink, 260),
    heading4: headingOf(4, 21, ink, 200),
    listParagraph: { paragraph: { spacing: { after: 50 } } },
    hyperlink: { run: { color: hex(COLOURS.link) } },
  },
  paragraphStyles: [
    { id: 'Normal', name: 'Normal', quickFormat: true, paragraph: { spacing: { after: 120 } } },
    { id: 'BodyText', name: 'Body Text', basedOn: 'Normal', quickFormat: true },
    ...(Object.entries(LOOKS) as [StyleName, Look][]).map(([name, look]) => ({
      id: styleId(name),
      name,
      basedOn: 'Normal',
      quickFormat: true,
      ...look,
    })),
  ],
};
