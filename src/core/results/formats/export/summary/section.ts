/** Cells may hold a target's raw text. The code that shows them makes them printable. */
export interface Table {
  columns: string[];
  rows: string[][];
}

export interface SummarySection extends Table {
  title: string;
  /** Lines to show under the table, or in its place. */
  notes: string[];
}
