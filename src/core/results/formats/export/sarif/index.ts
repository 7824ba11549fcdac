import { createHash } from 'node:crypto';
import type { Finding } from '../../../../shared/contracts/finding.js';
import type { Report } from '../../../../shared/contracts/report.js';
import type { Scan } from '../../../../shared/contracts/scan.js';
import { groupBy } from '../../../../shared/support/group.js';
import { VERSION } from '../../../../shared/support/version.js';
import { slugOf } from '../common/file-name.js';
import { jsonPieces, LazyList } from '../common/json-stream.js';
import { PRODUCT, periodOf, type Statement, statementsOf } from '../common/statements.js';
import { excuseOf, isResolved, messageOfFinding, stateOf } from '../common/wording.js';
import { physicalLocationOf } from './location.js';
import { LEVELS, ruleIdOf, ruleOf } from './rules.js';

const SCHEMA = 'https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json';
/** GitHub keeps only so many results of a run, and refuses a file with more runs. */
const MAX_RESULTS = 5000;
const MAX_RUNS = 20;

const NOTIFICATION_LEVELS: Partial<Record<Statement['topic'], string>> = {
  incomplete: 'warning',
  withheld: 'warning',
  gap: 'warning',
};

/** Resolved findings are left out, which is how an alert is closed. Those that were not retested stay in. */
export function* reportAsSarif(report: Report): Generator<string> {
  const findings = report.findings.filter((finding) => !isResolved(finding));
  const size = Math.max(MAX_RESULTS, Math.ceil(findings.length / MAX_RUNS));
  const runs = Array.from({ length: Math.ceil(findings.length / size) || 1 }, (_, part) =>
    runOf(report, findings.slice(part * size, (part + 1) * size), part),
  );
  yield* jsonPieces({ $schema: SCHEMA, version: '2.1.0', runs });
  yield '\n';
}

function runOf(report: Report, findings: Finding[], part: number): object {
  const { scan, scope, advisories } = report;
  const byRule = [...groupBy(findings, ruleIdOf)] as [string, [Finding, ...Finding[]]][];
  const ruleIndexes = new Map(byRule.map(([id], index) => [id, index]));
  const rules = new LazyList(byRule, ([id, group]) => ruleOf(id, group));
  const resolved = new LazyList(part === 0 ? report.findings.filter(isResolved) : [], (finding) => ({
    fingerprint: finding.fingerprint,
    state: stateOf(finding),
  }));
  return {
    automationDetails: { id: `parapet/${categoryOf(scan)}/${part > 0 ? `part-${part + 1}/` : ''}` },
    invocations: [invocationOf(report)],
    tool: { driver: { name: PRODUCT, version: VERSION, semanticVersion: VERSION, rules } },
    results: new LazyList(findings, (finding) => ({
      ruleId: ruleIdOf(finding),
      ruleIndex: ruleIndexes.get(ruleIdOf(finding)),
      ...resultOf(finding, report),
    })),
    properties: { scan: scan.id, status: scan.status, targets: scan.targets, scope, advisories, resolved },
  };
}

/** An upload closes the alerts of its category that it lacks, so two subjects must never share one. */
function categoryOf({ kind, project, asset, targets }: Scan): string {
  const names = kind === 'project' ? [project] : asset === null ? targets.toSorted() : [asset];
  const slug = slugOf(names[0] ?? project);
  const digest = createHash('sha256').update(JSON.stringify(names)).digest('hex').slice(0, 8);
  const subject = names.length === 1 && slug === names[0] ? slug : `${slug}-${digest}`;
  return kind === 'scan' ? subject : `${kind}/${subject}`;
}

/** GitHub takes an unsuccessful run for a failed analysis, so a scan with gaps says so only in a notification. */
function invocationOf(report: Report): object {
  const hasFailed = report.scan.status === 'failed';
  return {
    executionSuccessful: !hasFailed,
    startTimeUtc: periodOf(report.scan).start,
    endTimeUtc: report.scan.finished_at ?? undefined,
    toolExecutionNotifications: statementsOf(report).map(({ topic, text }) => ({
      descriptor: { id: topic },
      level: hasFailed && topic === 'incomplete' ? 'error' : (NOTIFICATION_LEVELS[topic] ?? 'note'),
      message: messageOf(text),
    })),
  };
}

function resultOf(finding: Finding, { baseline }: Report): object {
  const { id, check, title, severity, confidence, status, change, location, parameter, evidence } = finding;
  const { cwe, cve, cvss, sources, remediation, original_severity, severity_reason, due_at } = finding;
  const justification = excuseOf(finding);
  const isNew = change === 'new' || change === 'reopened';
  return {
    level: LEVELS[severity].level,
    message: messageOf(messageOfFinding(finding)),
    locations: [{ physicalLocation: physicalLocationOf(finding) }],
    partialFingerprints: { primaryLocationLineHash: finding.fingerprint },
    baselineState: baseline === null ? undefined : isNew ? 'new' : 'unchanged',
    suppressions: justification ? [{ kind: 'external', status: 'accepted', justification }] : [],
    properties: {
      ...{ id, check, title, severity, original_severity, severity_reason, confidence, status, change },
      ...{ location, parameter, cwe, cve, cvss, sources, due_at, remediation, command: evidence.command },
    },
  };
}

/** Even in plain text, SARIF reads `[a](b)` as a link and `{0}` as a placeholder. */
function messageOf(text: string): { text: string } {
  const withoutLinks = text.includes('](') ? text.replace(/[\\[\]]/g, '\\$&') : text;
  return { text: withoutLinks.replace(/\{\d+\}/g, '{$&}') };
}
