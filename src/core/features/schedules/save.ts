import type { Actor } from '../../access/accounts/actor.js';
import { type AuditAction, audit } from '../../access/accounts/audit.js';
import { parseWindow } from '../../access/projects/hours.js';
import { cancelJob, enqueueJob } from '../../platform/jobs/timetable.js';
import { parseTarget } from '../../platform/net/target.js';
import { countOf } from '../../platform/store/paging.js';
import type { ScheduleRow } from '../../platform/store/schedule-tables.js';
import { type Database, now, storable } from '../../platform/store/sql.js';
import type { Store } from '../../platform/store/store.js';
import { authorizedPlan } from '../../results/scans/authorize.js';
import { planScan } from '../../results/scans/plan-scan.js';
import type { ScheduleFields } from '../../shared/contracts/schedule.js';
import { isRedacted, shownTarget } from '../../shared/redaction/shown-target.js';
import { ParapetError } from '../../shared/support/errors.js';
import { groupBy } from '../../shared/support/group.js';
import { withoutUndefined } from '../../shared/support/objects.js';
import { newId, truncate } from '../../shared/support/text.js';
import { nextRunOf } from './cron.js';
import { findProfile } from './profiles.js';
import { scheduledRequest, scheduleFieldsOf, wholeFieldsOf } from './schedules.js';

const MAX_SCHEDULES = 200;

type ScheduleInput = Partial<ScheduleFields> & { authorized?: boolean };

export async function createSchedule(
  store: Store,
  actor: Actor,
  projectId: string,
  { authorized, ...given }: ScheduleInput & Pick<ScheduleFields, 'name' | 'cron'>,
): Promise<ScheduleRow> {
  const { db } = store;
  if ((await countOf(db.selectFrom('schedules').where('project_id', '=', projectId))) >= MAX_SCHEDULES)
    throw new ParapetError(`A project has at most ${MAX_SCHEDULES} schedules. Delete one first.`);
  const usual = { timezone: 'UTC', hours: [], targets: [], tags: [], profile_id: null, paused: false };
  const columns = await validated(
    store,
    actor,
    projectId,
    merged({ ...usual, name: given.name, cron: given.cron }, given),
    authorized,
  );
  const row = {
    id: newId(),
    project_id: projectId,
    ...columns,
    last_run_at: null,
    last_scan_id: null,
    created_at: now(),
  };
  return db.transaction().execute(async (trx) => {
    await trx.insertInto('schedules').values(row).execute();
    return arm(trx, actor, 'schedule.create', row);
  });
}

export async function updateSchedule(
  store: Store,
  actor: Actor,
  before: ScheduleRow,
  { authorized, ...given }: ScheduleInput,
): Promise<ScheduleRow> {
  const fields = merged(scheduleFieldsOf(before), given);
  const columns = await validated(
    store,
    actor,
    before.project_id,
    { ...fields, targets: withSecrets(fields.targets, () => wholeFieldsOf(store.vault, before).targets) },
    authorized,
  );
  return store.db.transaction().execute(async (trx) => {
    await trx.updateTable('schedules').set(columns).where('id', '=', before.id).execute();
    return arm(trx, actor, 'schedule.change', { ...before, ...columns });
  });
}

function merged(fields: ScheduleFields, given: Partial<ScheduleFields>): ScheduleFields {
  return {
    ...fields,
    ...withoutUndefined(given),
  };
}

/** A target that is submitted unchanged from its redacted form keeps its secret. A changed target does not. */
function withSecrets(targets: readonly string[], stored: () => string[]): string[] {
  const byShown = groupBy(targets.some(isRedacted) ? stored() : [], shownTarget);
  return targets.map((target) => byShown.get(target)?.shift() ?? target);
}

/** Validates a schedule when it is saved, so that it does not fail unattended later. */
async function validated(
  store: Store,
  actor: Actor,
  projectId: string,
  fields: ScheduleFields,
  isAuthorized = false,
) {
  const { name, cron, timezone, hours, targets, tags, profile_id, paused } = fields;
  const { db, vault } = store;
  const next = nextRunOf(fields);
  for (const window of hours) parseWindow(window);
  if (targets.length + tags.length === 0) throw new ParapetError('Give at least one target or tag.');
  const incomplete = targets.find(isRedacted);
  if (incomplete !== undefined)
    throw new ParapetError(
      `The target ${truncate(shownTarget(incomplete), 200)} lacks its secret. Enter the whole URL.`,
    );
  if (targets.map(parseTarget).some((target) => target.kind === 'url' && target.userinfo !== null))
    throw new ParapetError(
      'A scheduled target cannot hold a user name or password. Take them out of the URL.',
    );
  // Anyone may pause a schedule, whoever's credentials it uses.
  const request = paused ? undefined : await scheduledRequest(store, actor, projectId, fields);
  if (request && request.targets.length > 0)
    await authorizedPlan(db, await planScan(db, request, actor), isAuthorized ? actor.name : undefined);

  const [whole, shown] = [JSON.stringify(targets), JSON.stringify(targets.map(shownTarget))];
  return {
    user_id: actor.id,
    profile_id: profile_id === null ? null : (await findProfile(db, projectId, profile_id)).id,
    name: storable(name),
    cron,
    timezone,
    hours: JSON.stringify(hours),
    targets: shown,
    sealed_targets: shown === whole ? null : vault.seal(whole),
    tags: JSON.stringify(tags),
    next_run_at: paused ? null : next,
    note: null,
  };
}

async function arm(trx: Database, actor: Actor, action: AuditAction, row: ScheduleRow): Promise<ScheduleRow> {
  await cancelJob(trx, 'schedule', row.id);
  if (row.next_run_at !== null) await enqueueJob(trx, 'schedule', row.id, row.next_run_at);
  await audit(
    trx,
    actor,
    action,
    row.name,
    row.next_run_at === null ? 'Paused' : `${row.cron} ${row.timezone}`,
  );
  return row;
}
