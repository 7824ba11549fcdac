import { factsOf, PRODUCT } from '../../../results/formats/export/common/statements.js';
import {
  type Block,
  type Column,
  facts,
  heading,
  line,
  paragraphs,
  type ReportDocument,
  type Section,
  table,
} from '../../../results/formats/export/document/blocks.js';
import { minuteOf } from '../../../shared/catalogue/units.js';
import {
  COMPLIANCE_STATUS_NAMES,
  type Framework,
  type LinkedFinding,
  NO_CERTIFICATION,
  percentOf,
  type Requirement,
  statusNameOf,
} from '../../../shared/contracts/compliance.js';
import { listSome, plural } from '../../../shared/support/text.js';
import { VERSION } from '../../../shared/support/version.js';
import type { OpenedSnapshot } from '../snapshots.js';

const METHOD =
  'A score is the share of the applicable requirements that are compliant, so what is not assessed lowers it. ' +
  'An unresolved finding of medium severity or above makes a requirement non-compliant, whatever was attested. ' +
  "The identifiers are the frameworks' own. The labels, and which findings bear on which requirement, are Parapet's.";

export function columnsOf(widths: Record<string, number>): Column[] {
  return Object.entries(widths).map(([name, width]) => ({
    name,
    width,
    kind: name === 'Severity' ? 'severity' : undefined,
  }));
}

export function inUtc(timestamp: string): string {
  return `${minuteOf(timestamp)} UTC`;
}

/** The content that a snapshot's preview, HTML and PDF share. */
export function snapshotAsDocument({ snapshot, assessment }: OpenedSnapshot): ReportDocument {
  const { frameworks, exceptions, exception_count } = assessment;
  const cover = factsOf({
    Project: snapshot.project,
    Owner: snapshot.owner,
    Taken: inUtc(snapshot.taken_at),
    By: snapshot.taken_by ?? 'The schedule',
    Snapshot: snapshot.id,
    'Overall score': percentOf(assessment.score),
  });
  const sections = [
    { id: 'summary', title: 'Summary', blocks: summaryOf(frameworks) },
    ...frameworks.filter(({ requirements }) => requirements.length > 0).map(frameworkSection),
    { id: 'findings', title: 'Findings', blocks: findingsOf(frameworks) },
    { id: 'exceptions', title: 'Accepted Risks', blocks: exceptionsOf(exceptions, exception_count) },
  ];
  return {
    title: 'Compliance Report',
    subject: line(snapshot.project, 120),
    logo: undefined,
    facts: facts(cover, [['SHA-256', snapshot.sha256]]),
    credit: `${PRODUCT} ${VERSION}`,
    sections: sections.filter(({ blocks }) => blocks.length > 0),
  };
}

function summaryOf(frameworks: readonly Framework[]): Block[] {
  const rows = frameworks.map((one) => [
    one.name,
    statusNameOf(one),
    percentOf(one.score),
    `${one.assessed} of ${one.total} ${one.unit}`,
    String(one.completed),
  ]);
  return [
    ...paragraphs(NO_CERTIFICATION, 'warning'),
    table(columnsOf({ Framework: 30, Status: 17, Score: 15, Assessed: 25, Compliant: 13 }), rows),
    ...frameworks.flatMap(({ name, description, summarises }) =>
      paragraphs(summarises.length > 0 ? `${name}: ${description}` : null, 'note'),
    ),
    ...paragraphs(METHOD, 'note'),
  ];
}

function frameworkSection({ id, name, description, requirements }: Framework): Section {
  const rows = requirements.map((one) => ({
    cells: [one.id, one.title, COMPLIANCE_STATUS_NAMES[one.status], basisOf(one)],
    isMuted: one.status === 'not-assessed' || one.status === 'not-applicable',
  }));
  const columns = columnsOf({ Id: 15, Requirement: 27, Status: 16, Basis: 42 });
  return {
    id,
    title: name,
    blocks: [...paragraphs(description), table(columns, rows), ...requirements.flatMap(describeRecord)],
  };
}

function basisOf({ reason, findings, evidence }: Requirement): string {
  if (findings.length > 0)
    return `${reason} Worst: ${findings
      .slice(0, 3)
      .map(({ id }) => id)
      .join(', ')}.`;
  return evidence.length > 0 ? `${reason} ${listSome(evidence.map(describeSupport), 2)}.` : reason;
}

export function describeSupport({ text, at, expires_at }: Requirement['evidence'][number]): string {
  return `${text} (${at.slice(0, 10)}, counts until ${expires_at.slice(0, 10)})`;
}

export function describeFiles(files: Requirement['files']): string {
  return files.map(({ name, sha256 }) => `${name} (SHA-256 ${sha256})`).join('; ');
}

function describeRecord({ id, title, attestation, note, files, assignee, due_date }: Requirement): Block[] {
  if (!attestation && !note && !due_date && files.length === 0) return [];
  const said = factsOf({
    Attested: attestation && `${COMPLIANCE_STATUS_NAMES[attestation.status]}, ${inUtc(attestation.at)}`,
    By: attestation?.by,
    'Valid until': attestation?.valid_until,
    Statement: attestation?.statement,
    Assignee: assignee,
    Due: due_date,
    Note: note,
    Files: describeFiles(files),
  });
  return [heading(`${id} ${title}`), facts(said)];
}

function findingsOf(frameworks: readonly Framework[]): Block[] {
  const requirements = frameworks.flatMap((framework) => framework.requirements);
  const findings = new Map(
    requirements.flatMap((one) => one.findings.map((each) => [each.id, each] as const)),
  );
  if (findings.size === 0) return [];
  const isCut = requirements.some((one) => one.finding_count > one.findings.length);
  const rows = [...findings.values()].map(({ id, severity, title, location, status }) => [
    ...[id, severity, title, location],
    status === 'resolved' ? 'resolved, untested' : status,
  ]);
  return [
    ...paragraphs(isCut ? 'Only the worst findings of each requirement are listed.' : null, 'note'),
    table(columnsOf({ Id: 16, Severity: 13, Finding: 32, Location: 25, Status: 14 }), rows),
  ];
}

function exceptionsOf(exceptions: readonly LinkedFinding[], total: number): Block[] {
  if (total === 0) return [];
  const rows = exceptions.map((one) => [
    ...[one.id, one.severity, `${one.title} at ${one.location}`],
    ...[one.accepted_by ?? '', one.accepted_until ?? '', one.status_reason ?? ''],
  ]);
  const cut = total > exceptions.length ? ` The worst ${exceptions.length} are listed.` : '';
  return [
    ...paragraphs(`The project has ${plural(total, 'accepted risk')} of medium severity or above.${cut}`),
    table(columnsOf({ Id: 16, Severity: 13, Finding: 23, Approver: 18, Until: 13, Reason: 17 }), rows),
  ];
}
