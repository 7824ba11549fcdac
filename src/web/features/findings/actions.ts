import type { FindingStatus, InputOf } from '../../../core/shared/contracts/index.js';

export type Action = FindingStatus | 'severity' | 'assignee' | 'note' | 'retest' | 'ticket';

export type TriageChange = Omit<InputOf<'triageFindings'>, 'findings'>;

/** Every finding of a project that passes a filter, listed or not. */
export type Matching = Required<Pick<InputOf<'triageMatching'>, 'project' | 'filter' | 'at_most'>>;

/** The findings that an action applies to. */
export type TriageTarget = string[] | Matching;

export function sizeOf(subject: TriageTarget): number {
  return Array.isArray(subject) ? subject.length : subject.at_most;
}

export const ACTIONS: Record<Action, { label: string; key: string }> = {
  open: { label: 'Open', key: 'o' },
  investigating: { label: 'Investigating', key: 'i' },
  resolved: { label: 'Resolved', key: 'r' },
  false_positive: { label: 'False positive', key: 'f' },
  accepted: { label: 'Accept the risk', key: 'a' },
  severity: { label: 'Severity', key: 's' },
  assignee: { label: 'Assign', key: 'u' },
  note: { label: 'Note', key: 'n' },
  retest: { label: 'Retest', key: 't' },
  ticket: { label: 'Ticket', key: 'c' },
};
