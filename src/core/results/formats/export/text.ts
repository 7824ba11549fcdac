import stringWidth from 'string-width';
import type { Report } from '../../../shared/contracts/report.js';
import { printable } from '../../../shared/support/text.js';
import { summarise } from './summary/index.js';
import type { Table } from './summary/section.js';

// One long cell sticks out rather than pushing its whole column aside.
const MAX_PADDED_WIDTH = 70;

/** The summary as plain lines, with nothing cut. */
export function reportAsText(report: Report): string {
  const { heading, sections } = summarise(report);
  const blocks = sections.map((section) => [
    section.title,
    ...[...tableAsLines(section), ...section.notes.map(printable)].map((line) => `  ${line}`),
  ]);
  return `${[heading.map(printable), ...blocks].map((lines) => lines.join('\n')).join('\n\n')}\n`;
}

export function tableAsLines(table: Table): string[] {
  if (table.rows.length === 0) return [];
  const { columns, rows } = printableTable(table);
  const widths = widthsOf({ columns, rows }).map((width) => Math.min(width, MAX_PADDED_WIDTH));
  const pad = (cell: string, index: number): string =>
    cell + ' '.repeat(Math.max(0, (widths[index] ?? 0) - stringWidth(cell)));
  return [columns, ...rows].map((row) => row.map(pad).join('  ').trimEnd());
}

/** With its cells safe to show, and without the columns that are empty throughout. */
export function printableTable({ columns, rows }: Table): Table {
  const used = columns.map((_, index) => rows.some((row) => row[index]));
  const usedOf = (row: string[]): string[] => row.filter((_, index) => used[index]);
  return { columns: usedOf(columns), rows: rows.map((row) => usedOf(row).map(printable)) };
}

export function widthsOf({ columns, rows }: Table): number[] {
  return columns.map((name, index) =>
    rows.reduce((widest, row) => Math.max(widest, stringWidth(row[index] ?? '')), name.length),
  );
}
