// Sorts a report's findings into what a document shows: causes, the flaws of each, and their places.
import { Places } from '../../../../scanner/analysis/places.js';
import { type KnownFix, knownFixes } from '../../../../scanner/analysis/recommend.js';
import { scoreFindings } from '../../../../scanner/analysis/score.js';
import { Stacks } from '../../../../scanner/analysis/stack.js';
import type { CheckCatalogue } from '../../../../scanner/fixes/guidance.js';
import { worstFirst } from '../../../../shared/catalogue/severities.js';
import type { Draft, FindingField } from '../../../../shared/contracts/draft.js';
import { type Finding, isOutstanding, type Severity } from '../../../../shared/contracts/finding.js';
import type { Report } from '../../../../shared/contracts/report.js';
import { groupBy } from '../../../../shared/support/group.js';
import { isResolved } from '../common/wording.js';

type Some<Item> = [Item, ...Item[]];

/** One flaw, described once, with every place where it was found. */
export interface Issue {
  id: string;
  title: string;
  description: string;
  advice: string;
  severity: Severity;
  findings: Some<Finding>;
}

/** The flaws that one change would end. A single flaw has its cause's number. */
export interface Cause {
  id: string;
  /** The change, where it is known. */
  action: string | undefined;
  /** Of the worst place. None once the author has written the advice. */
  fix: KnownFix | undefined;
  /** Whether other places need the same change, perhaps with other software. */
  isSpread: boolean;
  issues: Some<Issue>;
}

export interface Chapters {
  causes: Cause[];
  accepted: Issue[];
  resolved: Issue[];
  /** The open findings that the author left out. */
  omitted: Finding[];
}

export function fixesIn(report: Report, checks: CheckCatalogue): Map<Finding, KnownFix> {
  const places = new Places(report);
  return knownFixes(scoreFindings(report.findings, places), new Stacks(report, places, checks), checks);
}

export function recordedWording(finding: Finding, fix: KnownFix | undefined): Record<FindingField, string> {
  const { title, description, remediation: advice } = finding;
  return { title, description, advice, cause: fix?.action ?? '' };
}

export function sortIntoChapters(report: Report, draft: Draft, checks: CheckCatalogue): Chapters {
  const omitted = new Set(draft.omitted_findings);
  const findings = report.findings.filter(({ fingerprint }) => !omitted.has(fingerprint));
  // Fix steps quote their findings, so they are made without those that are left out.
  const fixes = fixesIn({ ...report, findings }, checks);
  const open = scoreFindings(findings, new Places(report)).map(({ finding }) => finding);
  const closed = findings.filter((finding) => !isOutstanding(finding));
  const numbered = (prefix: string, some: Finding[]): Issue[] =>
    issuesOf(some, draft).map((issue, index) => ({ ...issue, id: `${prefix}${index + 1}` }));
  return {
    causes: causesOf(open, draft, fixes),
    accepted: numbered(
      'A',
      closed.filter((finding) => !isResolved(finding)),
    ),
    resolved: numbered('F', closed.filter(isResolved)),
    omitted: report.findings.filter((finding) => omitted.has(finding.fingerprint) && isOutstanding(finding)),
  };
}

function issuesOf(findings: readonly Finding[], draft: Draft): Issue[] {
  const worded = findings.toSorted(worstFirst).map((finding) => wordedIssue(finding, draft));
  return [...groupBy(worded, keyOf).values()].map((alike) => ({
    ...(alike[0] as Issue),
    findings: alike.map(({ findings: [finding] }) => finding) as Some<Finding>,
  }));
}

function wordedIssue(finding: Finding, draft: Draft): Issue {
  const own = draft.findings[finding.fingerprint];
  return {
    id: '',
    title: own?.title?.text ?? finding.title,
    description: own?.description?.text ?? finding.description,
    advice: own?.advice?.text ?? finding.remediation,
    severity: finding.severity,
    findings: [finding],
  };
}

function keyOf({ severity, title, description, advice }: Issue): string {
  return [severity, title, description, advice].join('\0');
}

function causesOf(riskiestFirst: Finding[], draft: Draft, fixes: ReadonlyMap<Finding, KnownFix>): Cause[] {
  const actionOf = (finding: Finding): string | undefined =>
    draft.findings[finding.fingerprint]?.cause?.text ?? fixes.get(finding)?.action;
  const groups = groupBy(
    riskiestFirst.toSorted(worstFirst),
    (finding) => actionOf(finding) ?? keyOf(wordedIssue(finding, draft)),
  );
  return [...groups.values()].map((findings, index) => {
    const [id, worst] = [String(index + 1), findings[0] as Finding];
    const issues = issuesOf(findings, draft).map((issue, place, { length }) => ({
      ...issue,
      id: length > 1 ? `${id}.${place + 1}` : id,
    }));
    const fix = fixes.get(worst);
    const isRewritten = findings.some(
      (finding) => draft.findings[finding.fingerprint]?.advice || fixes.get(finding)?.action !== fix?.action,
    );
    return {
      id,
      action: actionOf(worst),
      fix: isRewritten ? undefined : fix,
      isSpread: findings.some((finding) => fixes.get(finding) !== fix),
      issues: issues as Some<Issue>,
    };
  });
}

export function findingsOf({ issues }: Cause): Finding[] {
  return issues.flatMap(({ findings }) => findings);
}
