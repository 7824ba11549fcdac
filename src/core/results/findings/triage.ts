import type { FindingRow } from '../../platform/store/schema.js';
import { type Database, inChunks, now, storable } from '../../platform/store/sql.js';
import { dayOf } from '../../shared/catalogue/units.js';
import { type HistoryEntry, SEVERITIES } from '../../shared/contracts/finding.js';
import { type Triage, triageSchema } from '../../shared/contracts/triage.js';
import { NotFoundError, ParapetError } from '../../shared/support/errors.js';
import { groupBy } from '../../shared/support/group.js';
import { validate } from '../../shared/support/validate.js';
import { expireAcceptances } from './acceptances.js';
import { attach, type Upload } from './attachments.js';
import { addHistory } from './history.js';
import { resultListeners } from './listeners.js';

interface Change extends Pick<HistoryEntry, 'field' | 'value'> {
  note?: string;
  set?: Partial<FindingRow>;
}

/** Records a person's decisions on findings, all or nothing. No scan or import overrules them. */
export async function triage(
  db: Database,
  ids: readonly string[],
  input: Triage,
  { actor, uploads = [] }: { actor: string; uploads?: readonly Upload[] },
): Promise<void> {
  const wanted = validate(triageSchema, input, 'change');
  assertSensible(wanted);
  await expireAcceptances(db);

  await db.transaction().execute((trx) =>
    inChunks(ids, async (chunk) => {
      const at = now();
      const findings = await trx.selectFrom('findings').selectAll().where('id', 'in', chunk).execute();
      if (findings.length < new Set(chunk).size)
        throw new NotFoundError('One of the findings is gone, so nothing was changed. List them again.');
      // Thousands of findings make only a few different changes, and each of those is one statement.
      const planned = findings.map((finding) => ({
        id: finding.id,
        changes: changesOf(finding, wanted, at),
      }));
      for (const alike of groupBy(planned, ({ changes }) => JSON.stringify(changes)).values()) {
        const alikeIds = alike.map(({ id }) => id);
        for (const { set, ...entry } of alike[0]?.changes ?? []) {
          if (set) await trx.updateTable('findings').set(set).where('id', 'in', alikeIds).execute();
          await addHistory(trx, alikeIds, { ...entry, at, actor });
        }
      }
      if (wanted.status)
        for (const id of new Set(findings.map(({ project_id }) => project_id)))
          await resultListeners().findingsChanged(trx, id);
      if (uploads.length > 0) for (const id of chunk) await attach(trx, id, uploads, actor);
    }),
  );
}

function changesOf(finding: FindingRow, wanted: Triage, at: string): Change[] {
  const changes = [
    statusChange(finding, wanted, at),
    severityChange(finding, wanted),
    assigneeChange(finding, wanted),
  ];
  const made: Change[] = changes.filter((change) => change !== undefined);
  // A reason given without a change is still stored, as a note.
  const notes = [made.some(({ note }) => note) ? undefined : wanted.reason, wanted.note];
  for (const note of notes) if (note) made.push({ field: 'note', value: null, note });
  return made;
}

function assertSensible({ status, until, severity, reason }: Triage): void {
  if (status === 'accepted' && until === undefined) {
    throw new ParapetError('A risk is accepted until a date: add --until YYYY-MM-DD.');
  }
  if (until !== undefined && status !== 'accepted')
    throw new ParapetError('--until goes with --status accepted.');
  if (until !== undefined && until < dayOf())
    throw new ParapetError(`--until ${until} is in the past. Give today or a later day.`);
  if (severity !== undefined && severity !== 'reported' && reason === undefined) {
    throw new ParapetError('A changed severity needs its reason: add --reason.');
  }
}

function statusChange(
  finding: FindingRow,
  { status, until, reason }: Triage,
  at: string,
): Change | undefined {
  if (status === undefined || (status === finding.status && (until ?? null) === finding.accepted_until))
    return undefined;
  const remark = status === 'resolved' ? 'Not verified' : until && `Until ${until}`;
  return {
    field: 'status',
    value: status,
    note: [remark, reason].filter(Boolean).join(': ') || undefined,
    set: {
      status,
      status_reason: storable(reason ?? null),
      verified: 0,
      accepted_until: until ?? null,
      ...(finding.status === 'resolved' && { opened_at: at }),
    },
  };
}

function severityChange(finding: FindingRow, { severity, reason }: Triage): Change | undefined {
  if (severity === undefined) return undefined;
  const chosen_rank = severity === 'reported' ? null : SEVERITIES.indexOf(severity);
  const severity_reason = chosen_rank === null ? null : storable(reason ?? null);
  if (chosen_rank === finding.chosen_rank && severity_reason === finding.severity_reason) return undefined;
  const value = SEVERITIES[chosen_rank ?? finding.reported_rank] ?? null;
  return { field: 'severity', value, note: reason, set: { chosen_rank, severity_reason } };
}

function assigneeChange(finding: FindingRow, { assignee }: Triage): Change | undefined {
  if (assignee === undefined || assignee === finding.assignee) return undefined;
  return { field: 'assignee', value: assignee, set: { assignee: storable(assignee) } };
}
