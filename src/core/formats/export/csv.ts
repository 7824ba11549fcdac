import { stringify } from 'csv-stringify/sync';
import type { Finding } from '../../contracts/finding.js';
import type { Report } from '../../contracts/report.js';
import { printable } from '../../support/text.js';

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
};

/** One row a finding. */
export function reportAsCsv({ findings }: Report): string {
  return toCsv([
    Object.keys(COLUMNS),
    ...findings.map((finding) => Object.values(COLUMNS).map((cell) => cell(finding))),
  ]);
}

export function toCsv([header = [], ...rows]: readonly (string | number | null)[][]): string {
  const cells = rows.map((row) =>
    row.map((cell) => (typeof cell === 'string' ? printable(cell).trimStart() : cell)),
  );
  // All text is quoted, or a spreadsheet that splits at semicolons would find a formula after one.
  return stringify([header]) + stringify(cells, { escape_formulas: true, quoted_string: true });
}
