import { toCsv } from '../../core/results/formats/export/csv.js';
import { arrayAsJson, toJson, toJsonLine } from '../../core/results/formats/export/json.js';
import { tableAsLines } from '../../core/results/formats/export/text.js';
import { minuteOf } from '../../core/shared/catalogue/units.js';
import type { Flags } from '../support/options.js';
import { isTerminal, print, tell, widthOf } from '../support/terminal.js';
import { withInk } from '../ui/with-ink.js';

export interface Listing<Item> {
  items: readonly Item[];
  /** For a table and for CSV. JSON holds the items whole. */
  columns: Record<string, (item: Item) => string>;
  whenEmpty?: string;
}

export async function printListing<Item>(
  { format }: Flags,
  { items, columns, whenEmpty }: Listing<Item>,
): Promise<void> {
  if (format === 'json') {
    for (const piece of arrayAsJson(items)) await print(piece);
    return print('\n');
  }
  if (format === 'jsonl') return print(items.map(toJsonLine).join(''));

  const table = {
    columns: Object.keys(columns),
    rows: items.map((item) => Object.values(columns).map((cell) => cell(item))),
  };
  if (format === 'csv') return print(toCsv([table.columns, ...table.rows]));
  if (items.length === 0) return tell(whenEmpty ?? 'Nothing to list.');
  if (!isTerminal(process.stdout)) return print(`${tableAsLines(table).join('\n')}\n`);
  const { drawTable } = await withInk(() => import('../ui/summary.js'));
  return print(drawTable(table, widthOf(process.stdout)));
}

export function minuteOrNever(timestamp: string | null): string {
  return timestamp === null ? 'never' : minuteOf(timestamp);
}

/** One item: whole as JSON, or else as a listing of one row. */
export function printItem<Item>(flags: Flags, item: Item, columns: Listing<Item>['columns']): Promise<void> {
  return flags.format === 'json' ? print(toJson(item)) : printListing(flags, { items: [item], columns });
}
