import { setTimeout as delay } from 'node:timers/promises';
import { type Actor, folderOwner } from '../../access/accounts/actor.js';
import { audit } from '../../access/accounts/audit.js';
import { testingHours } from '../../access/projects/hours.js';
import { type Database, fromNow, now, storable } from '../../platform/store/sql.js';
import type { Store } from '../../platform/store/store.js';
import { identityOf } from '../../scanner/engine/identity.js';
import type { Ending } from '../../scanner/engine/outcomes.js';
import { type Plan, parsePlan, subjectsOf } from '../../scanner/engine/plan.js';
import { redactorOf } from '../../scanner/engine/plan-gate.js';
import { CANCELLED } from '../../scanner/engine/stop.js';
import { LIMITS } from '../../shared/catalogue/limits.js';
import { DAY_MS } from '../../shared/catalogue/units.js';
import type { EventBody } from '../../shared/contracts/events.js';
import type { ScopeSummary } from '../../shared/contracts/report.js';
import { ACTIVE_STATUSES, isActive, type Progress, type Scan } from '../../shared/contracts/scan.js';
import { ANONYMOUS } from '../../shared/contracts/sign-in.js';
import { ParapetError } from '../../shared/support/errors.js';
import { newId } from '../../shared/support/text.js';
import { eraseScan, recountFindings } from '../findings/inventory.js';
import { resultListeners } from '../findings/listeners.js';
import { getScan, isSilent, noSuchScan } from './queries.js';
import { assertRunsInItsNetwork, SERVER_QUEUE } from './queue-name.js';
import { ownerAtFolder, type Requester } from './requester.js';

export const NO_PROGRESS: Progress = { requests: 0, connects: 0, elapsed_ms: 0, steps: [] };
const CANCEL_POLL_MS = 50;

/**
 * Stores a scan as pending, for this or another process to run, and gives its id.
 * @param admit Runs first in the same transaction, and refuses the scan by throwing.
 */
export async function createScan(
  store: Store,
  plan: Plan,
  requester: Requester = ownerAtFolder(),
  admit?: (trx: Database, scanId: string) => Promise<void>,
): Promise<string> {
  const { actor, isQueued } = requester;
  assertTestingHours(plan);
  assertRunsInItsNetwork(store, plan, requester);
  const id = newId();
  const stored = storedPlan(store, plan);
  const times = { created_at: now(), heartbeat_at: now() };

  await purgeDeletedScans(store.db);
  await store.db.transaction().execute(async (trx) => {
    await admit?.(trx, id);
    await trx
      .insertInto('scans')
      .values({
        id,
        project_id: plan.project.id,
        kind: plan.retests ? 'retest' : 'scan',
        asset: plan.asset?.name ?? null,
        in_inventory: plan.isEphemeral ? 0 : 1,
        status: 'pending',
        progress: JSON.stringify(NO_PROGRESS),
        last_event: 0,
        started_by: actor.id,
        lane: plan.isPractice ? SERVER_QUEUE : null,
        is_queued: isQueued ? 1 : 0,
        ...times,
      })
      .execute();
    await trx
      .insertInto('scan_plans')
      .values({ scan_id: id, ...stored })
      .execute();
    await insertSteps(trx, id, plan);
  });
  return id;
}

export async function insertSteps(trx: Database, scanId: string, { steps }: Plan): Promise<void> {
  await trx
    .insertInto('scan_steps')
    .values(steps.map((step, position) => ({ scan_id: scanId, step, position, status: 'pending' })))
    .execute();
}

export function assertTestingHours({ rules, project }: Plan): void {
  if (testingHours(rules)(new Date())) return;
  throw new ParapetError(
    `Project "${project.name}" may be tested only during ${rules.hours.join('; ')} (${rules.timezone}). Wait until then, or have its owner change the hours.`,
  );
}

/** The plan sealed, and what reports show of it in the clear. */
export function storedPlan({ vault }: Store, plan: Plan): { targets: string; scope: string; plan: string } {
  const redactor = redactorOf(plan);
  const scope: ScopeSummary = {
    included: plan.widenedBy,
    excluded: plan.exclude,
    ports: plan.ports,
    identities: [
      identityOf(plan),
      ...plan.identities.slice(1).map((other) => identityOf(plan, other)),
    ].filter((identity) => identity !== ANONYMOUS),
  };
  return {
    targets: JSON.stringify(redactor.value(subjectsOf(plan))),
    scope: JSON.stringify(redactor.value(scope)),
    plan: vault.seal(JSON.stringify(plan)),
  };
}

export async function loadPlan(store: Store, id: string): Promise<Plan> {
  const row = await store.db
    .selectFrom('scan_plans')
    .select('plan')
    .where('scan_id', '=', id)
    .executeTakeFirst();
  if (!row) throw noSuchScan(id);
  return parsePlan(store.vault.open(row.plan));
}

/** Asks a scan's process to stop and waits until it has. A scan that has no process is closed here. */
export async function cancelScan(db: Database, id: string): Promise<Scan> {
  await db
    .updateTable('scans')
    .set({ cancel_requested_at: now() })
    .where('id', '=', id)
    .where('status', 'in', ACTIVE_STATUSES)
    .execute();

  for (;;) {
    const row = await db
      .selectFrom('scans')
      .select(['status', 'heartbeat_at', 'runner'])
      .where('id', '=', id)
      .executeTakeFirst();
    if (!row || !isActive(row.status)) return getScan(db, id);
    if (row.status === 'pending' || isSilent(row))
      await endScan(
        db,
        id,
        { status: row.status, heartbeat_at: row.heartbeat_at },
        { status: 'cancelled', reason: CANCELLED },
      );
    else await delay(CANCEL_POLL_MS);
  }
}

/** For a scan whose process could not be started, or has died. */
export async function failScan(db: Database, id: string, reason: string): Promise<void> {
  for (const status of ACTIVE_STATUSES) await endScan(db, id, { status }, { status: 'failed', reason });
}

/** Ends a scan from outside its process, unless it has moved on since it was seen. */
function endScan(
  db: Database,
  id: string,
  seen: Pick<Scan, 'status'> & { heartbeat_at?: string },
  ending: Ending,
): Promise<void> {
  const at = now();
  return db.transaction().execute(async (trx) => {
    const ended = await trx
      .updateTable('scans')
      .set((eb) => ({
        status: ending.status,
        reason: storable(ending.reason),
        finished_at: at,
        runner: null,
        last_event: eb('last_event', '+', 1),
      }))
      .where((eb) => eb.and({ id, ...seen }))
      .returning('last_event')
      .executeTakeFirst();
    if (!ended) return;
    const body: EventBody = { type: 'scan_finished', ...ending };
    await trx
      .insertInto('events')
      .values({ scan_id: id, seq: ended.last_event, at, body: JSON.stringify(body) })
      .execute();
    if (ending.status === 'failed') await resultListeners().scanFailed(trx, id, ending.reason);
  });
}

/** Hides a scan, after cancelling it if it runs. It can be restored until it is purged. */
export async function deleteScan(db: Database, id: string, actor: Actor = folderOwner()): Promise<void> {
  await cancelScan(db, id);
  await setDeleted(db, id, now(), actor);
}

export async function restoreScan(db: Database, id: string, actor: Actor = folderOwner()): Promise<void> {
  await setDeleted(db, id, null, actor);
}

function setDeleted(db: Database, id: string, at: string | null, actor: Actor): Promise<void> {
  return db.transaction().execute(async (trx) => {
    await trx.updateTable('scans').set({ deleted_at: at }).where('id', '=', id).execute();
    await recountFindings(trx, id);
    await audit(trx, actor, at === null ? 'scan.restore' : 'scan.delete', id);
  });
}

/** Removes for good the scans that were deleted long enough ago, and the findings that only they saw. */
export async function purgeDeletedScans(db: Database): Promise<void> {
  for (const id of await scansDueForPurge(db)) await db.transaction().execute((trx) => eraseScan(trx, id));
}

export async function scansDueForPurge(db: Database): Promise<string[]> {
  const cutoff = fromNow(-LIMITS.daysBeforePurge * DAY_MS);
  return (await db.selectFrom('scans').select('id').where('deleted_at', '<', cutoff).execute()).map(
    ({ id }) => id,
  );
}
