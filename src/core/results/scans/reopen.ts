import { type AuditAction, audit } from '../../access/accounts/audit.js';
import { countAction } from '../../access/accounts/rate-limits.js';
import { parseTarget } from '../../platform/net/target.js';
import { type Database, now } from '../../platform/store/sql.js';
import type { Store } from '../../platform/store/store.js';
import type { Plan } from '../../scanner/engine/plan.js';
import { stepsOf, supportingSteps } from '../../scanner/steps/registry.js';
import { NO_STEPS_TO_ADD } from '../../shared/catalogue/messages.js';
import { STEP_IDS, type StepId } from '../../shared/catalogue/steps.js';
import type { Withheld } from '../../shared/contracts/observations.js';
import type { FreshCredentials } from '../../shared/contracts/request.js';
import { isActive, type Scan } from '../../shared/contracts/scan.js';
import { ParapetError } from '../../shared/support/errors.js';
import { authorizedPlan, isPassive } from './authorize.js';
import { chooseSteps } from './choose-steps.js';
import { assertTestingHours, insertSteps, loadPlan, storedPlan } from './lifecycle.js';
import { withLanguageModel } from './plan-model.js';
import { getScan, isSilent } from './queries.js';
import { assertRunsInItsNetwork } from './queue-name.js';
import { assertMayAddWrites, renewPlan } from './renew-plan.js';
import { observationsOf } from './report.js';
import { assertRoomInQueue, ownerAtFolder, type Requester, tierFor } from './requester.js';
import { chooseWithheld, releaseWithheld, type WriteChoice } from './withheld.js';

export interface ReopenOptions {
  credentials?: FreshCredentials;
  /** Seconds for this run. The limit that stopped an earlier one does not carry over. */
  maxTime?: number;
  /** Keeps the bodies of responses from now on. */
  har?: boolean;
  /** For steps that are added to a scan which has been passive, and so was never confirmed. */
  isAuthorized?: boolean;
  requester?: Requester;
}

/** Makes a stopped scan pending again, with the work that it has not done, or that failed. */
export async function resumeScan(store: Store, id: string, options: ReopenOptions = {}): Promise<void> {
  const scan = await stoppedScan(store.db, id);
  if (!scan.resumable)
    throw new ParapetError(
      `Scan ${id} is complete, so there is nothing to resume. To run more steps, use "parapet scans add-steps".`,
    );
  const { requester = ownerAtFolder() } = options;
  const plan = await planFor(store, id, options, requester);
  await reopen(store, id, plan, [], (trx) => admit(trx, id, plan, requester, 'scan.resume'));
}

/** Puts a queued scan whose process is gone back in its queue, with what it has done. */
export async function requeueScan(store: Store, id: string): Promise<void> {
  await reopen(store, id, await loadPlan(store, id), [], async (trx) => {
    const scan = await trx
      .selectFrom('scans')
      .select(['status', 'cancel_requested_at'])
      .where('id', '=', id)
      .executeTakeFirst();
    if (scan?.status !== 'running' || scan.cancel_requested_at !== null)
      throw new ParapetError(`Scan ${id} was ended meanwhile.`, 'unavailable');
  });
}

/** Makes a scan pending again with further steps. Its own unfinished work runs too. */
export async function addSteps(
  store: Store,
  id: string,
  names: string[],
  options: ReopenOptions = {},
): Promise<void> {
  if (names.length === 0) throw new ParapetError(NO_STEPS_TO_ADD);
  await stoppedScan(store.db, id);
  const { requester = ownerAtFolder() } = options;
  const before = await planFor(store, id, options, requester);
  const choice = chooseSteps(
    { steps: names },
    before.targets.map(parseTarget),
    await tierFor(store.db, requester.actor, before),
  );
  const added = choice.steps.filter((step) => !before.steps.includes(step));
  if (added.length === 0)
    throw new ParapetError(
      `Scan ${id} has run ${choice.steps.join(', ')} already. To repeat a step, start a new scan.`,
    );

  const steps = STEP_IDS.filter((step) => added.includes(step) || before.steps.includes(step));
  const sweepsUrlHosts = before.sweepsUrlHosts || added.includes('port_scan');
  const asksForRecon = before.asksForRecon || choice.asksForRecon;
  const wider = { ...before, steps, supportingSteps: supportingSteps(steps), sweepsUrlHosts, asksForRecon };
  const confirmedBy = options.isAuthorized ? requester.actor.name : undefined;
  const plan = isPassive(before) ? await authorizedPlan(store.db, wider, confirmedBy) : wider;

  const ran = stepsOf(before);
  const wantsLeads = stepsOf(plan).some(
    (step) => step.onLead && (!ran.includes(step) || added.includes(step.id)),
  );
  // A step that only collected for others has not run its checks yet. The port scan has no checks.
  const again = ran.filter(
    (step) => (wantsLeads && step.givesLeads) || (added.includes(step.id) && step.onLead),
  );
  await reopen(
    store,
    id,
    plan,
    again.map((step) => step.id),
    (trx) => admit(trx, id, plan, requester, 'scan.add_steps'),
  );
}

/** Makes a scan pending again, to test requests that it withheld. Returns those that it will now send. */
export async function allowWithheld(
  store: Store,
  id: string,
  choice: WriteChoice,
  options: ReopenOptions = {},
): Promise<Withheld[]> {
  await stoppedScan(store.db, id);
  const { requester = ownerAtFolder() } = options;
  assertMayAddWrites(await loadPlan(store, id), requester.actor);
  const before = await planFor(store, id, options, requester);
  const allowed = chooseWithheld(await observationsOf(store.db, id, 'withheld'), choice);
  const plan = { ...before, allowedRequests: [...before.allowedRequests, ...allowed.map((one) => one.id)] };
  await reopen(store, id, plan, [], async (trx) => {
    await admit(trx, id, plan, requester, 'scan.allow_writes');
    await releaseWithheld(trx, id, allowed);
  });
  return allowed;
}

async function stoppedScan(db: Database, id: string): Promise<Scan> {
  const scan = await getScan(db, id);
  if (scan.kind !== 'scan')
    throw new ParapetError(
      `${id} is ${scan.kind === 'import' ? 'an import' : 'a retest'}, not a scan. Run it anew instead.`,
    );
  if (isActive(scan.status)) throw new StillRunningError(id);
  return scan;
}

async function planFor(
  store: Store,
  id: string,
  { credentials = {}, maxTime, har = false }: ReopenOptions,
  requester: Requester,
): Promise<Plan> {
  const { actor } = requester;
  const plan = await renewPlan(store.db, await loadPlan(store, id), credentials, actor);
  // Whatever its steps left undone is run too, so the tier must still cover them.
  chooseSteps({ steps: plan.steps }, [], await tierFor(store.db, actor, plan));
  assertTestingHours(plan);
  assertRunsInItsNetwork(store, plan, requester);
  return { ...plan, maxTimeSeconds: maxTime ?? null, keepsResponses: plan.keepsResponses || har };
}

async function admit(
  trx: Database,
  id: string,
  plan: Plan,
  { actor, isQueued }: Requester,
  action: AuditAction,
): Promise<void> {
  await assertRoomInQueue(trx, actor);
  await countAction(trx, actor, 'scan');
  await trx
    .updateTable('scans')
    .set({ started_by: actor.id, is_queued: isQueued ? 1 : 0 })
    .where('id', '=', id)
    .execute();
  await audit(trx, actor, action, id, plan.steps.join(', '));
}

/** @param again The steps whose finished units are to run again too. */
async function reopen(
  store: Store,
  id: string,
  plan: Plan,
  again: readonly StepId[],
  first: (trx: Database) => Promise<void>,
): Promise<void> {
  const stored = storedPlan(store, await withLanguageModel(store.db, plan));
  const last = stepsOf(plan).flatMap((step) => (step.isLast ? [step.id] : []));

  await store.db.transaction().execute(async (trx) => {
    const seen = await trx
      .selectFrom('scans')
      .select(['status', 'heartbeat_at', 'runner'])
      .where('id', '=', id)
      .executeTakeFirstOrThrow();
    if (isActive(seen.status) && !isSilent(seen)) throw new StillRunningError(id);
    await first(trx);
    const { numUpdatedRows } = await trx
      .updateTable('scans')
      .set({
        status: 'pending',
        reason: null,
        reason_code: null,
        finished_at: null,
        runner: null,
        cancel_requested_at: null,
        heartbeat_at: now(),
      })
      .where((eb) => eb.and({ id, status: seen.status, heartbeat_at: seen.heartbeat_at }))
      .executeTakeFirstOrThrow();
    if (numUpdatedRows === 0n) throw new StillRunningError(id);

    await trx.updateTable('scan_plans').set(stored).where('scan_id', '=', id).execute();
    await trx.deleteFrom('scan_steps').where('scan_id', '=', id).execute();
    await insertSteps(trx, id, plan);
    // These steps' units are proposed again when all else is over. A pending unit would run at once.
    for (const step of last) {
      await trx
        .deleteFrom('units')
        .where((eb) => eb.and({ scan_id: id, step }))
        .execute();
      await trx
        .deleteFrom('coverage')
        .where((eb) => eb.and({ scan_id: id, step }))
        .execute();
    }
    await resetUnits(trx, id, again);
  });
}

async function resetUnits(trx: Database, scanId: string, steps: readonly StepId[]): Promise<void> {
  const gaps = trx
    .selectFrom('coverage')
    .select('unit')
    .where('scan_id', '=', scanId)
    .where('status', 'in', ['partial', 'failed']);
  const units = trx.updateTable('units').set({ status: 'pending' }).where('scan_id', '=', scanId);
  await units.where((eb) => eb.or([eb('status', '=', 'interrupted'), eb('key', 'in', gaps)])).execute();
  if (steps.length > 0) await units.where('step', 'in', steps).execute();

  const pending = trx
    .selectFrom('units')
    .select('key')
    .where('scan_id', '=', scanId)
    .where('status', '=', 'pending');
  await trx
    .deleteFrom('coverage')
    .where('scan_id', '=', scanId)
    .where((eb) => eb.or([eb('unit', 'is', null), eb('unit', 'in', pending)]))
    .execute();
  await trx.deleteFrom('observations').where('scan_id', '=', scanId).where('kind', '=', 'analysis').execute();
}

export class StillRunningError extends ParapetError {
  constructor(id: string) {
    super(`Scan ${id} is still running. Follow it with: parapet scans watch ${id}`);
  }
}
