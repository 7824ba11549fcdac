import type { Severity } from '../../../../shared/contracts/finding.js';
import { COLOURS, SEVERITY_COLOURS } from '../document/charts.js';
import { BODY_WIDTH, PAGE, type Strip } from './pages.js';
import type { Line, TextStyle, Typesetter } from './typesetter.js';

export const STYLES = {
  title: { family: 'bold', size: 28, colour: COLOURS.brand },
  subject: { family: 'regular', size: 17, colour: COLOURS.muted },
  section: { family: 'bold', size: 17, colour: COLOURS.brand },
  entry: { family: 'bold', size: 11.5, colour: COLOURS.ink },
  heading: { family: 'bold', size: 10.5, colour: COLOURS.ink },
  label: { family: 'bold', size: 8, colour: COLOURS.muted },
  body: { family: 'regular', size: 9.5, colour: COLOURS.ink },
  small: { family: 'regular', size: 8.5, colour: COLOURS.ink },
  note: { family: 'regular', size: 8.5, colour: COLOURS.muted },
  code: { family: 'mono', size: 7.5, colour: COLOURS.ink },
} as const satisfies Record<string, TextStyle>;

export const BADGE_WIDTH = 52;

const LEADING = 1.45;
/** A row of more lines may run over a page's end. */
const MAX_LINES_KEPT = 14;

export interface Cell {
  text: string;
  style: TextStyle;
  /** From the left margin. */
  x: number;
  width: number;
  /** `start` is the right for Arabic and Hebrew. */
  align?: 'start' | 'right';
  /** A URL, or `#` and an anchor. */
  link?: string;
  /** A panel behind the cell, as tall as the row. */
  fill?: string;
}

export interface RowOptions {
  /** Above and below the text, and between a panel's edge and its text. */
  padding?: number;
  /** The colour of a line under the row. */
  rule?: string;
  keepsWithNext?: boolean;
  /** Draws on the first line. */
  decorate?(baseline: number): void;
}

export function fullWidth(text: string, style: TextStyle): Cell {
  return { text, style, x: 0, width: BODY_WIDTH };
}

/** Cells side by side, as one strip for each line. */
export function rowOf(type: Typesetter, cells: Cell[], options: RowOptions = {}): Strip[] {
  const { padding = 0, rule, keepsWithNext = false, decorate } = options;
  const insetOf = ({ fill }: Cell): number => (fill ? Math.max(padding, 4) : 0);
  const columns = cells.map((cell) => type.wrap(cell.text, cell.style, cell.width - 2 * insetOf(cell)));
  const count = Math.max(...columns.map(({ length }) => length));
  const size = Math.max(...cells.map(({ style }) => style.size));

  return Array.from({ length: count }, (_, index): Strip => {
    const isLast = index === count - 1;
    const above = index === 0 ? padding : 0;
    const height = above + size * LEADING + (isLast ? padding : 0);
    const paint = (top: number): void => {
      const baseline = top + above + size * 1.08;
      for (const [column, cell] of cells.entries()) {
        // Panels overlap a little, or viewers show a seam between two lines.
        if (cell.fill)
          type.pdf.rect(PAGE.left + cell.x, top, cell.width, height + (isLast ? 0 : 0.6)).fill(cell.fill);
        const line = columns[column]?.[index];
        if (line?.text) drawLine(type, line, { ...cell, x: cell.x + insetOf(cell) }, baseline);
      }
      if (index === 0) decorate?.(baseline);
      if (isLast && rule) drawRule(type, top + height, rule);
    };
    const isAtEnd = index < 2 || index === count - 2;
    return { height, paint, keepsWithNext: isLast ? keepsWithNext : isAtEnd || count <= MAX_LINES_KEPT };
  });
}

export function drawLine(type: Typesetter, line: Line, cell: Omit<Cell, 'text'>, baseline: number): void {
  const { style, link, align } = cell;
  const isAtRight = align === 'right' || (align === 'start' && line.direction === 'rtl');
  const width = isAtRight || link ? type.widthOf(line.text, style) : 0;
  const left = PAGE.left + cell.x + (isAtRight ? cell.width - width : 0);
  type.draw(line, style, left, baseline);

  const area = [left, baseline - style.size, width, style.size * LEADING] as const;
  if (link?.startsWith('#')) type.pdf.goTo(...area, link.slice(1));
  else if (link) type.pdf.link(...area, link);
}

/** As much of a text as fits on one line. */
export function drawText(type: Typesetter, cell: Cell, baseline: number): void {
  drawLine(type, type.fit(cell.text, cell.style, cell.width), cell, baseline);
}

export function drawRule({ pdf }: Typesetter, y: number, colour: string, thickness = 0.5): void {
  pdf.rect(PAGE.left, y - thickness, BODY_WIDTH, thickness).fill(colour);
}

export function drawCentred(
  type: Typesetter,
  text: string,
  style: TextStyle,
  centre: number,
  baseline: number,
): void {
  type.draw({ text, direction: 'ltr' }, style, PAGE.left + centre - type.widthOf(text, style) / 2, baseline);
}

export function drawBadge(
  type: Typesetter,
  severity: Severity,
  x: number,
  baseline: number,
  isMuted = false,
): void {
  const { fill, ink } = isMuted ? { fill: COLOURS.rule, ink: COLOURS.ink } : SEVERITY_COLOURS[severity];
  type.pdf.roundedRect(PAGE.left + x, baseline - 9.3, BADGE_WIDTH, 12, 2).fill(fill);
  const style = { family: 'bold', size: 7, colour: ink } as const;
  drawCentred(type, severity.toUpperCase(), style, x + BADGE_WIDTH / 2, baseline - 0.8);
}
