import type { ReportFormat } from '../../../shared/catalogue/formats.js';
import type { ScanUpdate } from '../../../shared/contracts/events.js';
import type { Report } from '../../../shared/contracts/report.js';
import { isCombined } from './common/statements.js';
import { composeDocument } from './document/compose.js';
import { readImages } from './document/images.js';
import { reportAsJson, toJsonLine } from './json.js';

/** What a report refers to and does not hold. */
export interface ReportSources {
  attachment(id: string): Promise<Buffer>;
  events(scanId: string): Promise<AsyncIterable<ScanUpdate>>;
}

type Pieces = Iterable<string | Uint8Array> | AsyncIterable<string | Uint8Array>;

const CHUNK_LENGTH = 65_536;

const RENDERERS: Record<ReportFormat, (report: Report, sources: ReportSources) => Promise<Pieces>> = {
  table: async (report) => [(await import('./text.js')).reportAsText(report)],
  text: async (report) => (await import('./text-report.js')).documentAsText(composeDocument(report)),
  markdown: async (report) => (await import('./markdown.js')).documentAsMarkdown(composeDocument(report)),
  html: async (report, sources) =>
    (await import('./html/index.js')).documentAsHtml(
      composeDocument(report, await readImages(sources.attachment, report)),
    ),
  pdf: async (report, sources) =>
    (await import('./pdf/index.js')).documentAsPdf(
      composeDocument(report, await readImages(sources.attachment, report)),
    ),
  csv: async (report) => [(await import('./csv.js')).reportAsCsv(report)],
  json: async (report) => reportAsJson(report),
  jsonl: async (report, sources) => reportAsJsonLines(report, sources),
  sarif: async (report) => (await import('./sarif/index.js')).reportAsSarif(report),
  junit: async (report) => (await import('./junit.js')).reportAsJunit(report),
  gitlab: async (report) => (await import('./gitlab.js')).reportAsGitlab(report),
};

/** A report in any format, as chunks for a file or a response. A format's code is loaded when it is first used. */
export async function* renderReport(
  sources: ReportSources,
  report: Report,
  format: ReportFormat,
): AsyncGenerator<string | Uint8Array> {
  let text = '';
  for await (const piece of await RENDERERS[format](report, sources)) {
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
async function* reportAsJsonLines(report: Report, sources: ReportSources): AsyncGenerator<string> {
  if (isCombined(report) || report.scan.kind === 'import') {
    for (const finding of report.findings) yield toJsonLine(finding);
    return;
  }
  for await (const event of await sources.events(report.scan.id)) {
    if (event.type === 'progress') continue;
    yield toJsonLine(event.seq === 1 ? { ...event, withheld_summary: report.withheld_summary } : event);
  }
}
