import wrapAnsi from 'wrap-ansi';
import type { Table } from '../../core/results/formats/export/summary/section.js';
import { widthsOf } from '../../core/results/formats/export/text.js';

// A bar, and a space on each side of the text.
const FRAME_PER_COLUMN = 3;

/** Narrows the widest columns until the table fits, and wraps their text onto further rows: nothing is cut. */
export function fitTable(table: Table, width: number): Table & { widths: number[] } {
  const widths = widthsOf(table);
  const room = width - 1 - FRAME_PER_COLUMN * widths.length;
  while (widths.reduce((sum, each) => sum + each, 0) > room) {
    const spare = widths.map((each, index) => (each > (table.columns[index]?.length ?? 0) ? each : 0));
    const widest = Math.max(...spare);
    if (widest === 0) break;
    widths[spare.indexOf(widest)] = widest - 1;
  }

  const rows = table.rows.flatMap((row) => {
    const cells = row.map((cell, index) => wrapAnsi(cell, widths[index] ?? 1, { hard: true }).split('\n'));
    const height = Math.max(...cells.map((lines) => lines.length));
    return Array.from({ length: height }, (_, line) => cells.map((lines) => lines[line] ?? ''));
  });
  return { columns: table.columns, rows, widths };
}
