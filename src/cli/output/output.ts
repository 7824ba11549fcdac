import { existsSync, statSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { join, sep } from 'node:path';
import type { Api } from '../../core/api/context.js';
import { reportFileName } from '../../core/results/formats/export/common/file-name.js';
import { isCombined } from '../../core/results/formats/export/common/statements.js';
import { renderReport } from '../../core/results/formats/export/render.js';
import {
  FORMATS_BY_ENDING,
  findFormat,
  formatOfFileName,
  isBinaryFormat,
  isListingFormat,
  type ReportFormat,
} from '../../core/shared/catalogue/formats.js';
import type { Download } from '../../core/shared/contracts/api/index.js';
import type { Report } from '../../core/shared/contracts/report.js';
import { ParapetError } from '../../core/shared/support/errors.js';
import { assertWritable, cannotWrite } from '../../core/shared/support/file-errors.js';
import { type Content, replaceFile } from '../../core/shared/support/replace-file.js';
import type { Settings } from '../config/keys.js';
import { type Flags, textsOf } from '../support/options.js';
import { isTerminal, print, tell, widthOf } from '../support/terminal.js';
import { withInk } from '../ui/with-ink.js';
import { sourcesOf } from '../workspace/workspace.js';

/** Where a report goes. */
export interface Output {
  /** Of stdout. */
  format: ReportFormat;
  files: Destination[];
}

interface Destination {
  path: string;
  format: ReportFormat;
  /** The file is named once there is a report. */
  isFolder: boolean;
}

/** Finds a file that cannot be written now, and not after an hour of scanning. */
export function planOutput(flags: Flags, settings: Pick<Settings, 'format'> = {}): Output {
  const flagged = flags.format === undefined ? undefined : findFormat(flags.format);
  const paths = textsOf(flags.output) ?? [];
  const files = paths.filter((path) => path !== '-').map((path) => destinationOf(path, flagged));
  const format = flagged ?? settings.format ?? 'table';

  // "-f html -o reports/" asks for a file, and not for a screenful of markup as well.
  const isFiled = !paths.includes('-') && files.some((file) => file.format === format);
  const isForFiles = !isListingFormat(format);
  if (isFiled && isForFiles && (isBinaryFormat(format) || process.stdout.isTTY))
    return { format: 'table', files };
  if (isBinaryFormat(format) && process.stdout.isTTY) {
    throw new ParapetError(
      `A ${format.toUpperCase()} cannot be shown in a terminal. Write it to a file, as with -o report.${format}.`,
    );
  }
  return { format, files };
}

/** @param isPrinted The command has written to stdout in its own way, so only the files are left. */
export async function deliver(api: Api, report: Report, output: Output, isPrinted = false): Promise<void> {
  if (!isPrinted && output.format === 'table' && isTerminal(process.stdout)) {
    const { drawReport } = await withInk(() => import('../ui/summary.js'));
    await print(drawReport(report, widthOf(process.stdout)));
  } else if (!isPrinted) {
    for await (const piece of renderReport(sourcesOf(api), report, output.format)) await print(piece);
  }

  const failures: string[] = [];
  for (const file of output.files) {
    await write(api, report, file).catch((error: unknown) =>
      failures.push(cannotWrite(file.path, error).message),
    );
  }
  if (failures.length > 0) {
    const stored = isCombined(report) ? [] : [`The results are stored: parapet report ${report.scan.id}`];
    throw new ParapetError([...failures, ...stored].join('\n'));
  }
}

async function write(api: Api, report: Report, { path, format, isFolder }: Destination): Promise<void> {
  const file = isFolder ? join(path, reportFileName(report, format)) : path;
  if (isFolder) await mkdir(path, { recursive: true });
  await replaceFile(file, renderReport(sourcesOf(api), report, format));
  if (isFolder) tell(`Wrote ${file}`);
}

function destinationOf(path: string, flagged: ReportFormat | undefined): Destination {
  const isFolder = existsSync(path) ? statSync(path).isDirectory() : path.endsWith('/') || path.endsWith(sep);
  assertWritable(path, isFolder);
  if (isFolder) return { path, isFolder, format: flagged && flagged !== 'table' ? flagged : 'text' };

  const format = formatOfFileName(path) ?? flagged;
  if (!format) {
    throw new ParapetError(
      `The format of ${path} cannot be told from its ending. Use ${[...FORMATS_BY_ENDING.keys()].join(', ')}, or give -f.`,
    );
  }
  return { path, format, isFolder };
}

/** Results may hold secrets, so only their owner can read the file. */
export async function writePrivately(path: string, content: Content): Promise<void> {
  await replaceFile(path, content).catch((error: unknown) => {
    throw cannotWrite(path, error);
  });
}

export async function saveDownload(path: string, { content }: Download): Promise<void> {
  await writePrivately(path, content);
  tell(`Wrote ${path}`);
}
