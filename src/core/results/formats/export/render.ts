import type { ReportFormat } from '../../../shared/catalogue/formats.js';
import { LIMITS } from '../../../shared/catalogue/limits.js';
import { formatNumber, plural } from '../../../shared/catalogue/units.js';
import type { Draft } from '../../../shared/contracts/draft.js';
import type { ScanUpdate } from '../../../shared/contracts/events.js';
import type { Finding } from '../../../shared/contracts/finding.js';
import type { Report } from '../../../shared/contracts/report.js';
import { ParapetError } from '../../../shared/support/errors.js';
import { loadChecks } from '../../findings/load-checks.js';
import { isCombined } from './common/statements.js';
import type { ReportDocument } from './document/blocks.js';
import { readImages } from './document/images.js';
import { reportAsJson, toJsonLine } from './json.js';

/** What a report refers to and does not hold. */
export interface ReportSources {
  attachment(id: string): Promise<Buffer>;
  /** What the author has changed. Only documents ask for it. */
  draft(report: Report): Promise<Draft>;
  events(scanId: string): Promise<AsyncIterable<ScanUpdate>>;
}

type Pieces = Iterable<string | Uint8Array> | AsyncIterable<string | Uint8Array>;

const CHUNK_LENGTH = 65_536;

const RENDERERS: Record<ReportFormat, (report: Report, sources: ReportSources) => Promise<Pieces>> = {
  table: async (report) => [(await import('./text.js')).reportAsText(report)],
  text: async (report, sources) =>
    (await import('./text-report.js')).documentAsText(await documentOf(report, await sources.draft(report))),
  markdown: async (report, sources) =>
    (await import('./markdown.js')).documentAsMarkdown(await documentOf(report, await sources.draft(report))),
  html: async (report, sources) =>
    (await import('./html/index.js')).documentAsHtml(
      await documentOf(report, await sources.draft(report), sources),
    ),
  pdf: async (report, sources) =>
    (await import('./pdf/index.js')).documentAsPdf(
      await documentOf(report, await sources.draft(report), sources),
    ),
  async docx(report, sources) {
    const draft = await sources.draft(report);
    assertFitsDocx(shownIn(report, draft));
    return (await import('./docx/index.js')).documentAsDocx(await documentOf(report, draft, sources));
  },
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

/** @param sources Gives the attached images, for a format that shows them. */
export async function documentOf(
  report: Report,
  draft: Draft,
  sources?: Pick<ReportSources, 'attachment'>,
): Promise<ReportDocument> {
  const { composeDocument } = await import('./document/compose.js');
  const images = sources && (await readImages(sources.attachment, shownIn(report, draft)));
  return composeDocument(report, { draft, images, checks: await loadChecks() });
}

function shownIn({ findings }: Report, draft: Draft): Finding[] {
  const omitted = new Set(draft.omitted_findings);
  return findings.filter(({ fingerprint }) => !omitted.has(fingerprint));
}

function assertFitsDocx({ length }: readonly Finding[]): void {
  if (length <= LIMITS.findingsPerDocx) return;
  throw new ParapetError(
    `A DOCX report holds at most ${plural(LIMITS.findingsPerDocx, 'finding')}, and this one has ${formatNumber(length)}. ` +
      'Leave some out, report on one scan, or choose PDF or HTML.',
    'too_large',
  );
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
