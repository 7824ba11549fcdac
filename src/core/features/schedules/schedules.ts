import type { Actor } from '../../access/accounts/actor.js';
import { audit } from '../../access/accounts/audit.js';
import { assertCanChange, isVisible } from '../../access/projects/access.js';
import { cancelJob, enqueueJob } from '../../platform/jobs/timetable.js';
import type { ScheduleRow } from '../../platform/store/schedule-tables.js';
import { type Database, now, storable } from '../../platform/store/sql.js';
import type { Store } from '../../platform/store/store.js';
import type { Vault } from '../../platform/store/vault.js';
import type { ScanRequest } from '../../shared/contracts/request.js';
import type { Schedule, ScheduleFields } from '../../shared/contracts/schedule.js';
import { NotFoundError, ParapetError } from '../../shared/support/errors.js';
import { taggedIn } from '../assets/list.js';
import { syncAssets } from '../assets/sync.js';
import { wholeTargetOf } from '../assets/whole-target.js';
import { withCredentials } from './credentials.js';
import { findProfile } from './profiles.js';

export async function listSchedules(db: Database, projectId: string): Promise<Schedule[]> {
  const rows = await db
    .selectFrom('schedules')
    .selectAll()
    .where('project_id', '=', projectId)
    .orderBy('created_at')
    .orderBy('id')
    .execute();
  return Promise.all(rows.map((row) => describeSchedule(db, row)));
}

export async function describeSchedule(db: Database, row: ScheduleRow): Promise<Schedule> {
  const { id, next_run_at, last_run_at, last_scan_id, note, created_at } = row;
  const scan = await db
    .selectFrom('scans')
    .select('status')
    .where('id', '=', last_scan_id ?? '')
    .where('deleted_at', 'is', null)
    .executeTakeFirst();
  return {
    id,
    ...scheduleFieldsOf(row),
    next_run_at,
    last_run_at,
    last_scan_id: scan ? last_scan_id : null,
    last_scan_status: scan?.status ?? null,
    note,
    created_at,
  };
}

export function scheduleFieldsOf({
  name,
  cron,
  timezone,
  profile_id,
  hours,
  targets,
  tags,
  next_run_at,
}: ScheduleRow): ScheduleFields {
  return {
    name,
    cron,
    timezone,
    profile_id,
    hours: JSON.parse(hours),
    targets: JSON.parse(targets),
    tags: JSON.parse(tags),
    paused: next_run_at === null,
  };
}

/** A schedule's fields with the secrets in its targets. Never display them. */
export function wholeFieldsOf(vault: Vault, row: ScheduleRow): ScheduleFields {
  return scheduleFieldsOf({ ...row, targets: vault.open(row.sealed_targets ?? row.targets) });
}

/** Finds a schedule that the actor may change. */
export async function chooseSchedule(db: Database, actor: Actor, id: string): Promise<ScheduleRow> {
  const row = await db
    .selectFrom('schedules')
    .selectAll()
    .where('id', '=', storable(id))
    .where(isVisible(actor, 'schedules.project_id'))
    .executeTakeFirst();
  if (!row) throw new NotFoundError('There is no such schedule.');
  await assertCanChange(db, actor, row.project_id);
  return row;
}

export function makeDue(db: Database, actor: Actor, row: ScheduleRow): Promise<ScheduleRow> {
  if (row.next_run_at === null) throw new ParapetError('This schedule is paused. Resume it first.');
  const next_run_at = now();
  return db.transaction().execute(async (trx) => {
    await trx.updateTable('schedules').set({ next_run_at }).where('id', '=', row.id).execute();
    await enqueueJob(trx, 'schedule', row.id);
    await audit(trx, actor, 'schedule.change', row.name, 'Run now');
    return { ...row, next_run_at };
  });
}

export function deleteSchedule(db: Database, actor: Actor, { id, name }: ScheduleRow): Promise<void> {
  return db.transaction().execute(async (trx) => {
    await trx.deleteFrom('schedules').where('id', '=', id).execute();
    await cancelJob(trx, 'schedule', id);
    await audit(trx, actor, 'schedule.delete', name);
  });
}

/** The scan that a schedule stands for at this moment. */
export async function scheduledRequest(
  store: Store,
  actor: Actor,
  projectId: string,
  { targets, tags, profile_id }: ScheduleFields,
): Promise<ScanRequest> {
  const { db } = store;
  await syncAssets(db, projectId);
  const tagged = await db
    .selectFrom('assets')
    .selectAll()
    .where('id', 'in', taggedIn(db, projectId, tags))
    .orderBy('name_key')
    .execute();
  const profile = profile_id === null ? undefined : await findProfile(db, projectId, profile_id);
  return withCredentials(store, actor, profile, {
    ...profile?.options,
    project: projectId,
    targets: [
      ...new Set([...targets, ...(await Promise.all(tagged.map((asset) => wholeTargetOf(store, asset))))]),
    ],
  });
}
