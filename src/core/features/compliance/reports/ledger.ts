// What happened to a project's findings in a period, replayed from their histories.

import { type Database, inChunks } from '../../../platform/store/sql.js';
import { dueDayOf } from '../../../results/findings/dates.js';
import { IN_INVENTORY, RANK } from '../../../results/findings/inventory.js';
import {
  type HistoryEntry,
  OPEN_STATUSES,
  SEVERITIES,
  type Severity,
} from '../../../shared/contracts/finding.js';
import type { Project } from '../../../shared/contracts/project.js';
import { groupBy } from '../../../shared/support/group.js';
import { daysUntil } from '../schedule.js';

export interface Period {
  /** The period's first and last moment. The last is never in the future. */
  start: string;
  end: string;
}

export type Cells = (string | number | null)[];

/** Each table begins with its header row. */
export type Ledger = Record<'triage' | 'exceptions' | 'overdue', Cells[]>;

/** The time that a finding spent in one status. */
interface StatusPeriod {
  entry: HistoryEntry;
  /** The change of status that ended it. */
  next: HistoryEntry | undefined;
  /** When the finding was found or last came back, from which its due date counts. */
  openedAt: string;
}

const FINDING = ['finding', 'title', 'severity', 'location'];

const isOpen = (status: string | null | undefined): boolean => OPEN_STATUSES.some((open) => open === status);

export async function ledgerOf(db: Database, project: Project, period: Period): Promise<Ledger> {
  const ledger: Ledger = {
    triage: [['at', 'by', ...FINDING, 'field', 'value', 'note', 'scan']],
    exceptions: [[...FINDING, 'kind', 'approved_by', 'approved_at', 'expires', 'reason', 'ended_at']],
    overdue: [[...FINDING, 'opened_at', 'due', 'days_overdue', 'ended_at', 'ended_as', 'assignee']],
  };
  const findings = await db
    .selectFrom('findings')
    .select(['id', 'title', 'location', 'assignee', RANK.as('rank')])
    .where('project_id', '=', project.id)
    .where(IN_INVENTORY)
    .where('first_seen_at', '<=', period.end)
    .orderBy(RANK)
    .orderBy('id')
    .execute();

  await inChunks(findings, async (chunk) => {
    const histories = await historiesOf(db, chunk, period);
    for (const { id, title, location, assignee, rank } of chunk) {
      const severity = SEVERITIES[rank] ?? 'info';
      const finding = [id, title, severity, location];
      const history = histories.get(id) ?? [];
      // The first entry is the discovery, which the list of scans covers.
      for (const { at, actor, field, value, note, scan_id } of history.slice(1))
        if (at >= period.start) ledger.triage.push([at, actor, ...finding, field, value, note, scan_id]);
      for (const spell of statusPeriodsOf(history).filter(({ next }) => !next || next.at >= period.start)) {
        const [exception, delay] = [exceptionIn(spell), delayIn(spell, severity, project, period)];
        if (exception) ledger.exceptions.push([...finding, ...exception]);
        if (delay) ledger.overdue.push([...finding, ...delay, assignee]);
      }
    }
  });
  const [header = [], ...entries] = ledger.triage;
  return { ...ledger, triage: [header, ...entries.sort(([a], [b]) => String(a).localeCompare(String(b)))] };
}

async function historiesOf(
  db: Database,
  findings: readonly { id: string }[],
  { end }: Period,
): Promise<Map<string, HistoryEntry[]>> {
  const ids = findings.map(({ id }) => id);
  const entries = await db
    .selectFrom('finding_history')
    .selectAll()
    .where('finding_id', 'in', ids)
    .where('at', '<=', end)
    .orderBy('at')
    .orderBy('id')
    .execute();
  return groupBy(entries, ({ finding_id }) => finding_id);
}

/** Open and investigating count as one period. */
function statusPeriodsOf(history: readonly HistoryEntry[]): StatusPeriod[] {
  const changes = history
    .filter(({ field }) => field === 'status')
    .filter(({ value }, index, all) => !(isOpen(value) && isOpen(all[index - 1]?.value)));
  let openedAt = '';
  return changes.map((entry, index) => {
    if (index === 0 || changes[index - 1]?.value === 'resolved') openedAt = entry.at;
    return { entry, next: changes[index + 1], openedAt };
  });
}

function exceptionIn({ entry: { value, actor, at, note }, next }: StatusPeriod): Cells | undefined {
  if (value !== 'accepted' && value !== 'false_positive') return undefined;
  // Triage writes an acceptance's last day before its reason.
  const dated = value === 'accepted' ? /^Until (\d{4}-\d\d-\d\d)(?:: (.*))?$/s.exec(note ?? '') : null;
  return [value, actor, at, dated?.[1] ?? null, dated ? (dated[2] ?? null) : note, next?.at ?? null];
}

function delayIn(
  { entry, next, openedAt }: StatusPeriod,
  severity: Severity,
  project: Project,
  { end }: Period,
): Cells | undefined {
  const due = isOpen(entry.value) ? dueDayOf(openedAt, severity, project.due_days) : null;
  const days = due === null ? 0 : daysUntil((next?.at ?? end).slice(0, 10), due);
  return days > 0 ? [openedAt, due, days, next?.at ?? null, next?.value ?? null] : undefined;
}
