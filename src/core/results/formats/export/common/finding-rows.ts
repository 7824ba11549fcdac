import { dayOf } from '../../../../shared/catalogue/units.js';
import { type Finding, findingChangeSchema } from '../../../../shared/contracts/finding.js';

// Findings as cells of a table. They may hold a target's raw text.

type FindingColumns = Record<string, (finding: Finding) => string>;

export function titleOf({ title, parameter }: Finding): string {
  return parameter ? `${title}: ${parameter}` : title;
}

export function statusOf({ status, verified, accepted_until }: Finding): string {
  if (verified === false) return 'resolved, not verified';
  return accepted_until ? `accepted until ${accepted_until}` : spaced(status);
}

export function dueOf({ due_at }: Finding): string {
  return due_at !== null && due_at < dayOf() ? `${due_at} (overdue)` : (due_at ?? '');
}

export function spaced(word: string): string {
  return word.replaceAll('_', ' ');
}

export function countChanges(findings: readonly Finding[]): string {
  return findingChangeSchema.options
    .map((change) => ({ change, count: findings.filter((finding) => finding.change === change).length }))
    .flatMap(({ change, count }) => (count > 0 ? `${count} ${spaced(change)}` : []))
    .join(', ');
}

const WHAT_AND_WHERE: FindingColumns = {
  Severity: ({ severity }) => severity.toUpperCase(),
  Finding: titleOf,
  Location: ({ location }) => location,
};

export const STATUS_COLUMNS: FindingColumns = {
  Id: ({ id }) => id,
  ...WHAT_AND_WHERE,
  Status: statusOf,
  Assignee: ({ assignee }) => assignee ?? '',
  Due: dueOf,
};

export const CHANGE_COLUMNS: FindingColumns = {
  Id: ({ id }) => id,
  Change: ({ change }) => spaced(change),
  ...WHAT_AND_WHERE,
};

export const VERDICT_COLUMNS: FindingColumns = {
  Id: ({ id }) => id,
  Verdict: ({ retest }) => spaced(retest?.verdict ?? ''),
  ...WHAT_AND_WHERE,
  Reason: ({ retest }) => (retest?.verdict === 'still_there' ? '' : (retest?.reason ?? '')),
};
