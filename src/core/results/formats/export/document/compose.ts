import { bodyIn } from '../../../../scanner/analysis/summary.js';
import type { CheckCatalogue } from '../../../../scanner/fixes/guidance.js';
import type { Analysis } from '../../../../shared/contracts/analysis.js';
import { BLANK_DRAFT, type Draft } from '../../../../shared/contracts/draft.js';
import { analysisOf, type Report } from '../../../../shared/contracts/report.js';
import type { Scan } from '../../../../shared/contracts/scan.js';
import { listSome } from '../../../../shared/support/text.js';
import { VERSION } from '../../../../shared/support/version.js';
import { asOf, type Fact, factsOf, PRODUCT } from '../common/statements.js';
import {
  type Block,
  facts,
  type Image,
  line,
  paragraphs,
  type ReportDocument,
  type Section,
} from './blocks.js';
import { type Chapters, sortIntoChapters } from './causes.js';
import { domainSection } from './domains.js';
import { findingSections } from './findings.js';
import { imageOfDataUrl } from './images.js';
import { inventorySection } from './inventory.js';
import { longDay, nameOfTargets, openingOf } from './opening.js';
import { scopeSection } from './scope.js';
import { summarySection } from './summary.js';
import { writeSections } from './writes.js';

const TITLES: Record<Scan['kind'], string> = {
  scan: 'Security Report',
  project: 'Security Assessment Report',
  retest: 'Retest Report',
  import: 'Report of Imported Findings',
};

export interface Materials {
  draft?: Draft;
  /** They know which findings share a fix. */
  checks?: CheckCatalogue;
  images?: ReadonlyMap<string, Image>;
}

/** What the text, Markdown, HTML, PDF and DOCX reports all say. */
export function composeDocument(
  report: Report,
  { draft = BLANK_DRAFT, checks = new Map(), images = new Map() }: Materials = {},
): ReportDocument {
  const { scan, engagement, gate } = report;
  const chapters = sortIntoChapters(report, draft, checks);
  // The assessment's title and summary would be wrong on a retest of it.
  const { title, summary } = scan.kind === 'retest' ? BLANK_DRAFT.texts : draft.texts;
  const written = modelTextOf(report, draft);
  const findings = findingSections(chapters, {
    images,
    scores: new Map(analysisOf(report)?.scores.map(({ finding, score }) => [finding, score])),
    reasons: new Map(
      written?.recommendations.flatMap((one) => one.findings.map((id) => [id, one.description])),
    ),
    failing: new Set(gate?.failing),
    untested: new Set(gate?.untested),
    hasExchanges: !draft.omitted_sections.includes('exchanges'),
  });
  const opening = summary ? paragraphsOf(summary.text) : generatedOpening(report, chapters, written);
  const isShown = ({ id, blocks }: Section): boolean =>
    blocks.length > 0 && !draft.omitted_sections.some((omitted) => omitted === id);
  const appendices = [
    scopeSection(report),
    ...writeSections(report),
    domainSection(report),
    inventorySection(report),
  ];
  const classification = draft.texts.classification?.text;
  return {
    title: line(title?.text ?? TITLES[scan.kind]),
    subject: line(engagement.client || (scan.kind !== 'import' && nameOfTargets(scan)) || scan.project, 120),
    classification: classification && line(classification),
    logo: engagement.logo ? imageOfDataUrl(engagement.logo) : undefined,
    facts: facts(coverFacts(report, classification)),
    credit: `${PRODUCT} ${VERSION}`,
    sections: [
      ...[summarySection(report, chapters, opening), ...findings].filter(isShown),
      ...appendices.filter(isShown).map(asAppendix),
    ],
  };
}

/** A language model wrote of the findings as they were recorded, so its text gives way to any change of the author's. */
function modelTextOf(report: Report, draft: Draft): Analysis | undefined {
  const analysis = analysisOf(report);
  const isEdited = draft.texts.summary || draft.omitted_findings[0] || Object.keys(draft.findings)[0];
  return analysis?.written_by && !isEdited ? analysis : undefined;
}

function generatedOpening(report: Report, chapters: Chapters, written: Analysis | undefined): Block[] {
  const opening = paragraphsOf(openingOf(report, chapters));
  if (!written) return opening;
  const credit = `The paragraph above and the reasons for each fix were written by a language model, ${written.written_by}.`;
  return [...opening.slice(0, 1), ...paragraphs(bodyIn(written)), ...paragraphs(credit, 'note')];
}

function paragraphsOf(text: string): Block[] {
  return text.split(/\n\s*\n/).flatMap((paragraph) => paragraphs(paragraph));
}

function asAppendix(section: Section, index: number): Section {
  const letter = String.fromCharCode('A'.charCodeAt(0) + index);
  return { ...section, title: `Appendix ${letter}: ${section.title}`, startsPage: index === 0 };
}

function datesOf(start: string | null, end: string | null): string | null {
  const [from, to] = [start && longDay(start), end && longDay(end)];
  if (from === to) return from;
  if (from === null) return `Until ${to}`;
  return to === null ? `From ${from}` : `${from} to ${to}`;
}

function coverFacts({ scan, engagement }: Report, classification: string | undefined): Fact[] {
  const { client, tester, start, end } = engagement;
  const values = factsOf({
    Client: client,
    Tester: tester,
    [scan.kind === 'import' ? 'Imported' : 'Targets']: listSome(scan.targets, 3),
    Tested: datesOf(start, end),
    Date: longDay(asOf(scan)),
    Classification: classification,
  });
  return values.map(([name, value]) => [name, line(value, 200)]);
}
