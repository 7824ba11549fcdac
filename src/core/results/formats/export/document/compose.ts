import type { Report } from '../../../../shared/contracts/report.js';
import type { Scan } from '../../../../shared/contracts/scan.js';
import { listSome } from '../../../../shared/support/text.js';
import { VERSION } from '../../../../shared/support/version.js';
import {
  asOf,
  capitalised,
  type Fact,
  factsOf,
  isCombined,
  PRODUCT,
  STATUS_NAMES,
  toSeconds,
} from '../common/statements.js';
import { analysisSection } from './analysis.js';
import { facts, type Image, line, type ReportDocument } from './blocks.js';
import { domainSection } from './domains.js';
import { findingSections, groupFindings } from './findings.js';
import { imageOfDataUrl } from './images.js';
import { inventorySections } from './inventory.js';
import { overviewSection } from './overview.js';
import { scopeSection } from './scope.js';
import { writeSections } from './writes.js';

const TITLES: Record<Scan['kind'], string> = {
  scan: 'Security Report',
  project: 'Security Assessment Report',
  retest: 'Retest Report',
  import: 'Report of Imported Findings',
};

/** What the text, Markdown, HTML and PDF reports all say. */
export function composeDocument(
  report: Report,
  images: ReadonlyMap<string, Image> = new Map(),
): ReportDocument {
  const { scan, engagement } = report;
  const chapters = groupFindings(report.findings);
  const tested = scan.kind === 'project' ? scan.project : (scan.asset ?? listSome(scan.targets, 2));
  const sections = [
    overviewSection(report),
    analysisSection(report, chapters),
    scopeSection(report),
    ...findingSections(report, chapters, images),
    domainSection(report),
    ...inventorySections(report),
    ...writeSections(report),
  ];
  return {
    title: TITLES[scan.kind],
    subject: line(engagement.client || tested || scan.project, 120),
    logo: engagement.logo ? imageOfDataUrl(engagement.logo) : undefined,
    facts: facts(coverFacts(report)),
    credit: `${PRODUCT} ${VERSION}`,
    sections: sections.filter(({ blocks }) => blocks.length > 0),
  };
}

function datesOf(start: string | null, end: string | null): string | null {
  if (start === end) return start;
  if (start === null) return `Until ${end}`;
  return end === null ? `From ${start}` : `${start} to ${end}`;
}

function coverFacts(report: Report): Fact[] {
  const { scan, engagement, baseline } = report;
  const { client, tester, start, end } = engagement;

  const values = factsOf({
    Client: client,
    Tester: tester,
    Engagement: datesOf(start, end),
    Project: scan.project,
    [scan.kind === 'import' ? 'Imported' : 'Targets']: listSome(scan.targets, 3),
    [`${capitalised(scan.kind)} id`]: !isCombined(report) && scan.id,
    Baseline: baseline,
    Status: scan.kind !== 'project' && STATUS_NAMES[scan.status],
    Date: `${toSeconds(asOf(scan)).slice(0, -3).replace('T', ' ')} UTC`,
  });
  return values.map(([name, value]) => [name, line(value, 200)]);
}
