// What the dashboard shows of a report while it is being written.
import { worstFirst } from '../../shared/catalogue/severities.js';
import {
  type Draft,
  FINDING_FIELDS,
  type OutlineEntry,
  type ProjectDraft,
} from '../../shared/contracts/draft.js';
import type { Finding } from '../../shared/contracts/finding.js';
import type { Report } from '../../shared/contracts/report.js';
import { groupBy } from '../../shared/support/group.js';
import { loadChecks } from '../findings/load-checks.js';
import { placeOf } from '../formats/export/common/wording.js';
import { type Block, paragraphs, type ReportDocument } from '../formats/export/document/blocks.js';
import { fixesIn, recordedWording, sortIntoChapters } from '../formats/export/document/causes.js';
import { openingOf } from '../formats/export/document/opening.js';
import { bodyAsHtml } from '../formats/export/html/index.js';
import { STYLE } from '../formats/export/html/style.js';
import { documentOf, type ReportSources } from '../formats/export/render.js';

/** Of a section, and of an entry. A browser would not draw all of a large report between two keys. */
const MAX_BLOCKS = 60;
const MAX_ROWS = 100;

export async function previewOf(
  sources: ReportSources,
  report: Report,
  draft: ProjectDraft,
): Promise<{ html: string; css: string; opening: string }> {
  // A project's report fills in the dates that are not set.
  const { start, end } = report.engagement;
  const engagement = {
    ...draft.engagement,
    start: draft.engagement.start ?? start,
    end: draft.engagement.end ?? end,
  };
  const document = await documentOf({ ...report, engagement }, draft, sources);
  return {
    html: [...bodyAsHtml(abridged(document))].join(''),
    css: STYLE,
    opening: openingOf(report, sortIntoChapters(report, draft, await loadChecks())),
  };
}

function abridged(document: ReportDocument): ReportDocument {
  const sections = document.sections.map((section) => ({ ...section, blocks: firstOf(section.blocks) }));
  return { ...document, sections };
}

function firstOf(blocks: Iterable<Block>): Block[] {
  const more = paragraphs('The preview stops here. The download has the rest.', 'warning');
  const shown: Block[] = [];
  for (const block of blocks) {
    if (shown.length >= MAX_BLOCKS) return [...shown, ...more];
    if (block.type === 'entry') shown.push({ ...block, blocks: () => firstOf(block.blocks()) });
    else if (block.type !== 'table' || block.rows.length <= MAX_ROWS) shown.push(block);
    else shown.push({ ...block, rows: block.rows.slice(0, MAX_ROWS) }, ...more);
  }
  return shown;
}

/** Every finding, also those that are left out, the worst first. */
export async function outlineOf(report: Report, draft: Draft, search = ''): Promise<OutlineEntry[]> {
  const fixes = fixesIn(report, await loadChecks());
  const recordedOf = (finding: Finding): OutlineEntry['recorded'] =>
    recordedWording(finding, fixes.get(finding));
  const writtenOf = ({ fingerprint }: Finding): (string | undefined)[] =>
    FINDING_FIELDS.map((field) => draft.findings[fingerprint]?.[field]?.text);
  const groups = groupBy(report.findings.toSorted(worstFirst), (finding) =>
    JSON.stringify([finding.severity, recordedOf(finding), writtenOf(finding)]),
  );
  const wanted = search.trim().toLowerCase();
  const fits = (finding: Finding): boolean =>
    [finding.id, finding.title, placeOf(finding), writtenOf(finding)[0]]
      .join('\n')
      .toLowerCase()
      .includes(wanted);
  return [...groups.values()]
    .filter((alike) => alike.some(fits))
    .map((alike) => ({
      severity: (alike[0] as Finding).severity,
      recorded: recordedOf(alike[0] as Finding),
      findings: alike.map((finding) => ({
        id: finding.id,
        fingerprint: finding.fingerprint,
        place: placeOf(finding),
      })),
    }));
}
