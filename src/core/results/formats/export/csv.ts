import { stringify } from 'csv-stringify/sync';
import type { Finding } from '../../../shared/contracts/finding.js';
import type { Report } from '../../../shared/contracts/report.js';
import { printable, truncate } from '../../../shared/support/text.js';
import { type Statement, statementsOf } from './common/statements.js';

const COLUMNS: Record<string, (finding: Finding) => string | number | null> = {
  id: ({ id }) => id,
  severity: ({ severity }) => severity,
  confidence: ({ confidence }) => confidence,
  status: ({ status }) => status,
  check: ({ check }) => check,
  title: ({ title }) => title,
  location: ({ location }) => location,
  parameter: ({ parameter }) => parameter,
  cwe: ({ cwe }) => cwe.map((id) => `CWE-${id}`).join(' '),
  cve: ({ cve }) => cve.join(' '),
  cvss: ({ cvss }) => cvss,
  description: ({ description }) => description,
  evidence: ({ evidence }) => evidence.summary,
  command: ({ evidence }) => evidence.command,
  remediation: ({ remediation }) => remediation,
  fingerprint: ({ fingerprint }) => fingerprint,
  change: ({ change }) => change,
  sources: ({ sources }) => sources.join(' '),
  step: ({ step }) => step,
  asset: ({ asset }) => asset,
  component: ({ component }) => component?.name ?? null,
  version: ({ component }) => component?.version ?? null,
  fixed_version: ({ component }) => component?.fixed_version ?? null,
  cvss_vector: ({ cvss_vector }) => cvss_vector,
  exploit_available: ({ exploit_available }) => (exploit_available ? 'yes' : 'no'),
  references: ({ references }) => references.join(' '),
  assignee: ({ assignee }) => assignee,
  accepted_until: ({ accepted_until }) => accepted_until,
  due_at: ({ due_at }) => due_at,
  kev_added: ({ threat }) => threat?.kev_added ?? null,
  epss: ({ threat }) => threat?.epss ?? null,
};

/** Columns for statements about the whole report. In a row of their own they would be taken for a finding. */
const REPORT_COLUMNS: Record<string, Statement['topic'][]> = {
  report_scope: ['scope'],
  report_not_tested: ['incomplete', 'withheld', 'gap', 'skipped', 'not-attempted'],
  report_advisory_data: ['advisories'],
};

// A spreadsheet's cell holds 32,767 characters.
const MAX_STATEMENT_LENGTH = 30_000;

/** One row a finding. The first also has the report's scope and limits. */
export function reportAsCsv(report: Report): string {
  const statements = statementsOf(report);
  const ofReport = Object.values(REPORT_COLUMNS).map((topics) => {
    const texts = statements.flatMap(({ topic, text }) => (topics.includes(topic) ? text : []));
    return truncate(texts.join(' '), MAX_STATEMENT_LENGTH);
  });
  const rows = report.findings.map((finding, index) => [
    ...Object.values(COLUMNS).map((cell) => cell(finding)),
    ...ofReport.map((text) => (index === 0 ? text : null)),
  ]);
  return toCsv([[...Object.keys(COLUMNS), ...Object.keys(REPORT_COLUMNS)], ...rows]);
}

export function toCsv([header = [], ...rows]: readonly (string | number | null)[][]): string {
  const cells = rows.map((row) =>
    row.map((cell) => (typeof cell === 'string' ? printable(cell).trimStart() : cell)),
  );
  // All text is quoted, or a spreadsheet that splits at semicolons would find a formula after one.
  return stringify([header]) + stringify(cells, { escape_formulas: true, quoted_string: true });
}
