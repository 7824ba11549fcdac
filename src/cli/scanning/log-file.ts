import { extname } from 'node:path';
import type { Api } from '../../core/api/context.js';
import { toCsv } from '../../core/results/formats/export/csv.js';
import { toJson, toJsonLine } from '../../core/results/formats/export/json.js';
import type { LogEntry } from '../../core/shared/contracts/report.js';
import { assertWritable } from '../../core/shared/support/file-errors.js';
import { writePrivately } from '../output/output.js';
import { type Flags, textOf } from '../support/options.js';

const COLUMNS = ['at', 'until', 'action', 'place', 'address', 'count', 'detail'] as const;

/** The file of `--log`, once it is known to be writable. */
export function planLog(flags: Flags): string | undefined {
  const path = textOf(flags.log);
  if (path !== undefined) assertWritable(path);
  return path;
}

/** Writes the engagement log of some scans, as its ending says: CSV, JSON, JSON Lines, or else plain text. */
export async function writeLog(
  api: Api,
  scanIds: readonly string[],
  path: string | undefined,
): Promise<void> {
  if (path === undefined) return;
  const logs: LogEntry[][] = [];
  for (const id of scanIds) logs.push((await api.call('getEngagementLog', { id })).entries);
  await writePrivately(path, await render(logs.flat(), extname(path).toLowerCase()));
}

async function render(entries: readonly LogEntry[], ending: string): Promise<string> {
  if (ending === '.json') return toJson(entries);
  if (ending === '.jsonl' || ending === '.ndjson') return entries.map(toJsonLine).join('');
  const rows = entries.map((entry) => COLUMNS.map((column) => String(entry[column] ?? '')));
  if (ending === '.csv') return toCsv([[...COLUMNS], ...rows]);
  const { tableAsLines } = await import('../../core/results/formats/export/text.js');
  return `${tableAsLines({ columns: [...COLUMNS], rows }).join('\n')}\n`;
}
