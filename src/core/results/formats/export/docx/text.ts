import { type IParagraphOptions, type IRunOptions, Paragraph, TextRun } from 'docx';
import { SEVERITY_COLOURS } from '../document/charts.js';
import { hex, type StyleName, styleId } from './styles.js';

/** XML has no way to write these two, or half of a surrogate pair. */
export function inXml(text: string): string {
  return text.replace(/[\ufffe\uffff\p{Cs}]/gu, '\ufffd');
}

/** Keeps the line breaks. */
export function runsOf(text: string, look: IRunOptions = {}): TextRun[] {
  return inXml(text)
    .split('\n')
    .map((line, index) => new TextRun({ ...look, text: line, break: index > 0 ? 1 : undefined }));
}

export function styled(name: StyleName, text: string, options: IParagraphOptions = {}): Paragraph {
  return new Paragraph({ style: styleId(name), children: runsOf(text), ...options });
}

/** A bookmark's name is letters, digits and underscores, and starts with a letter. */
export function anchorOf(id: string): string {
  return `part_${id.replace(/\W/g, '_')}`;
}

export function badgeOf(severity: keyof typeof SEVERITY_COLOURS, isMuted = false): TextRun {
  const { fill, ink } = SEVERITY_COLOURS[isMuted ? 'info' : severity];
  const text = `\u00a0${severity.toUpperCase()}\u00a0`;
  return new TextRun({ text, bold: true, size: 16, color: hex(ink), shading: { fill: hex(fill) } });
}
