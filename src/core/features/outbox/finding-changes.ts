import { type Expression, type SelectQueryBuilder, type SqlBool, sql } from 'kysely';
import { enqueueJob } from '../../platform/jobs/timetable.js';
import type { DestinationRow } from '../../platform/store/outbox-tables.js';
import type { Tables } from '../../platform/store/schema.js';
import { type Database, now } from '../../platform/store/sql.js';
import { IN_INVENTORY, RANK } from '../../results/findings/inventory.js';
import type { FindingUpdate, SightingOrigin } from '../../results/findings/listeners.js';
import type { EventType } from '../../shared/contracts/destinations.js';
import { OPEN_STATUSES } from '../../shared/contracts/finding.js';

type Recipient = Pick<DestinationRow, 'id' | 'project_id' | 'lowest_rank'>;

/** Queues one entry of their history for each of these findings that is in the inventory. */
export async function queueChanges(
  trx: Database,
  findings: Expression<SqlBool>,
  type: EventType,
  { id, at, actor, value, note }: FindingUpdate & { id: string },
): Promise<void> {
  const projects = trx.selectFrom('findings').select('project_id').where(findings);
  const listed = sql<SqlBool>`${findings} and ${IN_INVENTORY}`;
  for (const recipient of await recipientsOf(trx, type, projects)) {
    await queue(trx, recipient, listed, type, id, { at, actor, value, note });
  }
}

/** For findings that were stored earlier, by an import or a preview, and enter the inventory only now. */
export async function queueArrivals(
  trx: Database,
  findings: Expression<SqlBool>,
  { projectId, at, source }: SightingOrigin & { at: string; source: string },
): Promise<void> {
  for (const recipient of await recipientsOf(trx, 'finding.created', [projectId])) {
    await queue(trx, recipient, findings, 'finding.created', '', {
      at,
      actor: source,
      value: 'open',
      note: null,
    });
  }
}

/** Queues the findings that are already open, for a new destination. */
export function queueOpenFindings(trx: Database, recipient: Recipient, actor: string): Promise<void> {
  const open = sql<SqlBool>`findings.status in (${sql.join(OPEN_STATUSES)}) and ${IN_INVENTORY}`;
  return queue(trx, recipient, open, 'finding.created', '', { at: now(), actor, value: null, note: null });
}

function recipientsOf(
  trx: Database,
  type: EventType,
  projects: string[] | SelectQueryBuilder<Tables, 'findings', { project_id: string }>,
): Promise<Recipient[]> {
  return trx
    .selectFrom('destinations')
    .select(['id', 'project_id', 'lowest_rank'])
    .where('project_id', 'in', projects)
    .where('event_types', 'like', `%"${type}"%`)
    .orderBy('id')
    .execute();
}

async function queue(
  trx: Database,
  { id, project_id, lowest_rank }: Recipient,
  findings: Expression<SqlBool>,
  type: EventType,
  entryId: string,
  body: FindingUpdate,
): Promise<void> {
  const at = now();
  const eventId = sql`findings.id || ${type === 'finding.created' ? '-created' : `-${entryId}`}`;
  // Either severity qualifies, so that a destination keeps getting updates after a user lowers a finding's severity.
  const { numAffectedRows } = await sql`insert into outbox
    (id, destination_id, project_id, finding_id, event_id, type, rank, body, due_at, created_at)
    select ${`${id}:`} || ${eventId}, ${id}, project_id, findings.id, ${eventId}, ${type}, ${RANK},
      ${JSON.stringify(body)}, ${at}, ${at}
    from findings where project_id = ${project_id} and ${findings}
      and (${RANK} <= ${lowest_rank} or findings.reported_rank <= ${lowest_rank})
    on conflict do nothing`.execute(trx);
  if (numAffectedRows) await enqueueJob(trx, 'outbox', id);
}
