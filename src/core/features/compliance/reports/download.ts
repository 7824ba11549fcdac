import type { Database } from '../../../platform/store/sql.js';
import { slugOf } from '../../../results/formats/export/common/file-name.js';
import { toCsv } from '../../../results/formats/export/csv.js';
import { documentAsHtml } from '../../../results/formats/export/html/index.js';
import { toJson } from '../../../results/formats/export/json.js';
import { FORMATS } from '../../../shared/catalogue/formats.js';
import type { Download } from '../../../shared/contracts/api/index.js';
import type {
  Assessment,
  FrameworkId,
  Requirement,
  SnapshotFormat,
} from '../../../shared/contracts/compliance.js';
import { ParapetError } from '../../../shared/support/errors.js';
import { meanOf } from '../assess.js';
import { STANDARDS } from '../frameworks/index.js';
import type { OpenedSnapshot } from '../snapshots.js';
import { describeFiles, describeSupport, snapshotAsDocument } from './document.js';

const COLUMNS: Record<string, (requirement: Requirement) => string | number | null> = {
  framework: ({ framework }) => framework,
  requirement: ({ id }) => id,
  title: ({ title }) => title,
  status: ({ status }) => status,
  reason: ({ reason }) => reason,
  priority: ({ priority }) => priority,
  assignee: ({ assignee }) => assignee,
  due_date: ({ due_date }) => due_date,
  finding_count: ({ finding_count }) => finding_count,
  worst_findings: ({ findings }) => findings.map(({ id }) => id).join(' '),
  accepted_risks: ({ findings }) =>
    findings
      .filter(({ status }) => status === 'accepted')
      .map(({ id, accepted_by, accepted_until }) => `${id} by ${accepted_by} until ${accepted_until}`)
      .join('; '),
  evidence: ({ evidence }) => evidence.map(describeSupport).join('; '),
  attested_as: ({ attestation }) => attestation?.status ?? null,
  attested_by: ({ attestation }) => attestation?.by ?? null,
  attested_at: ({ attestation }) => attestation?.at ?? null,
  attested_until: ({ attestation }) => attestation?.valid_until ?? null,
  statement: ({ attestation }) => attestation?.statement ?? null,
  note: ({ note }) => note,
  files: ({ files }) => describeFiles(files),
};

/** One row a requirement. */
export function assessmentAsCsv({ project, at, frameworks }: Assessment): string {
  const rows = frameworks
    .flatMap(({ requirements }) => requirements)
    .map((requirement) => [...Object.values(COLUMNS).map((cell) => cell(requirement)), project, at]);
  return toCsv([[...Object.keys(COLUMNS), 'project', 'assessed_at'], ...rows]);
}

/** A summary comes with the frameworks that it sums up. */
export function narrowed(opened: OpenedSnapshot, only: FrameworkId | undefined): OpenedSnapshot {
  if (only === undefined) return opened;
  if (!opened.snapshot.frameworks.includes(only))
    throw new ParapetError(
      `${STANDARDS[only].name} was turned off when this snapshot was taken. Turn it on, and take another.`,
    );
  const wanted = [only, ...(STANDARDS[only].summarises ?? [])];
  const frameworks = opened.assessment.frameworks.filter(({ id }) => wanted.includes(id));
  const assessment = { ...opened.assessment, frameworks, score: meanOf(frameworks) };
  return { ...opened, assessment, json: toJson(assessment) };
}

export async function snapshotAsDownload(
  db: Database,
  whole: OpenedSnapshot,
  format: SnapshotFormat,
  only?: FrameworkId,
): Promise<Download> {
  const { project, taken_at, id } = whole.snapshot;
  const parts = ['compliance', slugOf(project), only, taken_at.slice(0, 10), id].filter(Boolean);
  const [stem, opened] = [parts.join('-'), narrowed(whole, only)];
  if (format === 'zip') {
    const { snapshotAsZip } = await import('./archive.js');
    return { name: `${stem}.zip`, mediaType: 'application/zip', content: snapshotAsZip(db, opened) };
  }
  const { endings, mediaType } = FORMATS[format];
  return { name: stem + endings[0], mediaType, content: await render(opened, format) };
}

async function render(opened: OpenedSnapshot, format: SnapshotFormat): Promise<Download['content']> {
  if (format === 'json') return [opened.json];
  if (format === 'csv') return [assessmentAsCsv(opened.assessment)];
  const document = snapshotAsDocument(opened);
  if (format === 'html') return documentAsHtml(document);
  if (format === 'docx')
    return (await import('../../../results/formats/export/docx/index.js')).documentAsDocx(document);
  return (await import('../../../results/formats/export/pdf/index.js')).documentAsPdf(document);
}
