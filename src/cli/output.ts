import { accessSync, constants, existsSync, statSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { dirname, extname } from 'node:path';
import type { Report } from '../core/contracts/report.js';
import { reportAsCsv } from '../core/formats/export/csv.js';
import { FORMATS_BY_ENDING, type ReportFormat } from '../core/formats/export/formats.js';
import { reportAsJson, toJsonLine } from '../core/formats/export/json.js';
import { reportAsText } from '../core/formats/export/text.js';
import { watchScan } from '../core/scans/watch.js';
import type { Database } from '../core/store/sql.js';
import { ParapetError } from '../core/support/errors.js';
import type { Settings } from './config/keys.js';
import { type Flags, textsOf } from './options.js';
import { describeFileError } from './read-input.js';
import { isTerminal, print, widthOf } from './terminal.js';

/** Where a report goes. */
export interface Output {
  /** Of stdout. */
  format: ReportFormat;
  files: { path: string; format: ReportFormat }[];
}

/** Finds a file that cannot be written now, and not after an hour of scanning. */
export function planOutput(flags: Flags, { format }: Pick<Settings, 'format'>): Output {
  const files = (textsOf(flags.output) ?? []).filter((path) => path !== '-');
  return {
    format: format ?? 'table',
    files: files.map((path) => ({ path, format: formatOfFile(path, flags.format ? format : undefined) })),
  };
}

/** @param hasStreamed The events have been printed as they came. */
export async function deliver(
  db: Database,
  report: Report,
  output: Output,
  hasStreamed = false,
): Promise<void> {
  if (output.format === 'table' && isTerminal(process.stdout)) {
    const { drawReport } = await import('./ui/summary.js');
    await print(drawReport(report, widthOf(process.stdout)));
  } else if (!hasStreamed) {
    for await (const piece of render(db, report, output.format)) await print(piece);
  }

  const failures: string[] = [];
  for (const { path, format } of output.files) {
    await writeFile(path, render(db, report, format), { mode: 0o600 }).catch((error: unknown) =>
      failures.push(cannotWrite(path, error)),
    );
  }
  if (failures.length > 0) {
    throw new ParapetError(
      [...failures, `The results are stored: parapet report ${report.scan.id}`].join('\n'),
    );
  }
}

async function* render(db: Database, report: Report, format: ReportFormat): AsyncGenerator<string> {
  if (format === 'json') return yield* reportAsJson(report);
  if (format !== 'jsonl') {
    yield { table: reportAsText, csv: reportAsCsv }[format](report);
    return;
  }
  for await (const event of watchScan(db, report.scan.id, { follows: false })) {
    if (event.type !== 'progress') yield toJsonLine(event);
  }
}

function formatOfFile(path: string, fallback: ReportFormat | undefined): ReportFormat {
  const format = FORMATS_BY_ENDING.get(extname(path).toLowerCase()) ?? fallback;
  if (!format) {
    throw new ParapetError(
      `The format of ${path} cannot be told from its ending. Use ${[...FORMATS_BY_ENDING.keys()].join(', ')}, or give -f.`,
    );
  }
  assertWritable(path);
  return format;
}

export function assertWritable(path: string): void {
  try {
    if (existsSync(path) && statSync(path).isDirectory()) throw new Error('it is a folder');
    accessSync(existsSync(path) ? path : dirname(path), constants.W_OK);
  } catch (error) {
    throw new ParapetError(cannotWrite(path, error));
  }
}

export function cannotWrite(path: string, error: unknown): string {
  return `${path} cannot be written: ${describeFileError(error)}.`;
}
