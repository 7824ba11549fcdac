import type { ReportFormat } from '../../catalogue/formats.js';
import type { Report } from '../../contracts/report.js';
import { watchScan } from '../../scans/watch.js';
import type { Database } from '../../store/sql.js';
import { composeDocument } from './document/compose.js';
import { readImages } from './document/images.js';
import { reportAsJson, toJsonLine } from './json.js';
import { isCombined } from './statements.js';

type Pieces = Iterable<string | Uint8Array> | AsyncIterable<string | Uint8Array>;

const CHUNK_LENGTH = 65_536;

const RENDERERS: Record<ReportFormat, (report: Report, db: Database) => Promise<Pieces>> = {
  table: async (report) => [(await import('./text.js')).reportAsText(report)],
  text: async (report) => (await import('./text-report.js')).documentAsText(composeDocument(report)),
  markdown: async (report) => (await import('./markdown.js')).documentAsMarkdown(composeDocument(report)),
  html: async (report, db) =>
    (await import('./html/index.js')).documentAsHtml(composeDocument(report, await readImages(db, report))),
  pdf: async (report, db) =>
    (await import('./pdf/index.js')).documentAsPdf(composeDocument(report, await readImages(db, report))),
  csv: async (report) => [(await import('./csv.js')).reportAsCsv(report)],
  json: async (report) => reportAsJson(report),
  jsonl: async (report, db) => reportAsJsonLines(report, db),
  sarif: async (report) => (await import('./sarif/index.js')).reportAsSarif(report),
  junit: async (report) => (await import('./junit.js')).reportAsJunit(report),
  gitlab: async (report) => (await import('./gitlab.js')).reportAsGitlab(report),
};

/** A report in any format, as chunks for a file or a reply. A format's code is loaded when it is first used. */
export async function* renderReport(
  db: Database,
  report: Report,
  format: ReportFormat,
): AsyncGenerator<string | Uint8Array> {
  let text = '';
  for await (const piece of await RENDERERS[format](report, db)) {
    if (typeof piece === 'string') text += piece;
    else yield piece;
    if (text.length >= CHUNK_LENGTH) {
      yield text;
      text = '';
    }
  }
  if (text !== '') yield text;
}

/** A scan's events. An import, and a report that combines scans, have none and give their findings. */
async function* reportAsJsonLines(report: Report, db: Database): AsyncGenerator<string> {
  if (isCombined(report) || report.scan.kind === 'import') {
    for (const finding of report.findings) yield toJsonLine(finding);
    return;
  }
  for await (const event of watchScan(db, report.scan.id, { follows: false })) {
    if (event.type !== 'progress') yield toJsonLine(event);
  }
}
