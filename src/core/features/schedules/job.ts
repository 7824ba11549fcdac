import { testingHours } from '../../access/projects/hours.js';
import { jobActorOf } from '../../access/projects/job-actor.js';
import { getProjectById } from '../../access/projects/projects.js';
import type { JobHandler } from '../../platform/jobs/job.js';
import { formatTarget, parseTarget } from '../../platform/net/target.js';
import type { ScheduleRow } from '../../platform/store/schedule-tables.js';
import { type Database, inTransaction, now, storable } from '../../platform/store/sql.js';
import type { Store } from '../../platform/store/store.js';
import { unconfirmedTargets } from '../../results/scans/authorize.js';
import { planScan } from '../../results/scans/plan-scan.js';
import { submitScan } from '../../results/scans/submit.js';
import { MINUTE_MS } from '../../shared/catalogue/units.js';
import { SCHEDULES } from '../../shared/contracts/api/schedules.js';
import { isActive } from '../../shared/contracts/scan.js';
import { ParapetError } from '../../shared/support/errors.js';
import { listSome } from '../../shared/support/text.js';
import { nextRunOf } from './cron.js';
import { announceProblem } from './failures.js';
import { describeSchedule, scheduledRequest, scheduleFieldsOf, wholeFieldsOf } from './schedules.js';

/** A waiting run checks again after this long at most, since the project's testing hours may change. */
const MAX_WAIT_MINUTES = 60;
const MAX_WINDOW_MINUTES = 7 * 24 * 60;

const SKIPPED = 'A run was skipped, since the one before had not ended';
const NO_HOURS = "Its testing hours and the project's never overlap. Change one of them.";
const FAULT = 'The server met an unexpected error, which is in its log. It will try again.';

class AlreadyRun extends Error {}

/** Starts a schedule's scan. The scan and the next time are stored together, so no run starts twice. */
export const scheduleJob: JobHandler = async ({ store, signal }, id) => {
  const { db } = store;
  const row = await db.selectFrom('schedules').selectAll().where('id', '=', id).executeTakeFirst();
  if (!row?.next_run_at || row.next_run_at > now()) return row?.next_run_at ?? null;
  try {
    return await runDue(store, row, signal);
  } catch (error) {
    // The job's runner logs the fault, and tries again.
    if (!signal.aborted)
      await inTransaction(db, (trx) => announceProblem(trx, row, 'could not start', FAULT));
    throw error;
  }
};

async function runDue(store: Store, row: ScheduleRow, signal: AbortSignal): Promise<string | null> {
  const { db } = store;
  const { id } = row;
  const fields = scheduleFieldsOf(row);
  const isInOwnHours = testingHours(fields);
  const isInProjectHours = testingHours((await getProjectById(db, row.project_id)).rules);
  const isOpen = (at: Date): boolean => isInOwnHours(at) && isInProjectHours(at);
  if (!isOpen(new Date())) {
    const willOpen = isOpen(firstMinute(isOpen, MAX_WINDOW_MINUTES));
    await db.transaction().execute(async (trx) => {
      const note = willOpen ? 'Waiting for the testing hours' : `It could not start: ${NO_HOURS}`;
      await trx.updateTable('schedules').set({ note }).where('id', '=', id).execute();
      if (!willOpen) await announceProblem(trx, row, 'could not start', NO_HOURS);
    });
    return firstMinute(isOpen, MAX_WAIT_MINUTES).toISOString();
  }

  const next_run_at = nextRunOf(row);
  const advance = async (trx: Database, change: Partial<ScheduleRow>): Promise<void> => {
    const { numUpdatedRows } = await trx
      .updateTable('schedules')
      .set({ next_run_at, ...change })
      .where((eb) => eb.and({ id, next_run_at: row.next_run_at }))
      .executeTakeFirst();
    if (numUpdatedRows === 0n) throw new AlreadyRun();
  };
  try {
    const { last_scan_status } = await describeSchedule(db, row);
    if (last_scan_status && isActive(last_scan_status)) {
      await db.transaction().execute(async (trx) => {
        await advance(trx, { note: SKIPPED });
        await announceProblem(trx, row, 'was skipped', SKIPPED);
      });
    } else {
      const closesAt =
        fields.hours.length > 0 ? firstMinute((at) => !isInOwnHours(at), MAX_WINDOW_MINUTES) : undefined;
      await startRun(store, row, { closesAt, signal, advance });
    }
  } catch (error) {
    if (error instanceof AlreadyRun) return now();
    if (!(error instanceof ParapetError)) throw error;
    await db.transaction().execute(async (trx) => {
      await advance(trx, { note: storable(`It could not start: ${error.message}`) });
      await announceProblem(trx, row, 'could not start', error.message);
    });
  }
  return next_run_at;
}

interface ScheduledRun {
  closesAt: Date | undefined;
  signal: AbortSignal;
  advance(trx: Database, change: Partial<ScheduleRow>): Promise<void>;
}

async function startRun(
  store: Store,
  row: ScheduleRow,
  { closesAt, signal, advance }: ScheduledRun,
): Promise<void> {
  const actor = await jobActorOf(store.db, row.user_id, row.project_id, SCHEDULES.createSchedule.tier);
  if (typeof actor === 'string') throw new ParapetError(`${actor}. Save it again to take it over.`);
  const request = await scheduledRequest(store, actor, row.project_id, wholeFieldsOf(store.vault, row));
  if (request.targets.length === 0)
    throw new ParapetError('No asset has any of its tags. Tag some, or change the schedule.');
  if (closesAt)
    request.max_time = Math.min(
      request.max_time ?? Number.POSITIVE_INFINITY,
      Math.max(1, (closesAt.getTime() - Date.now()) / 1000),
    );

  // A tag must not add a public host that nobody has authorised, and such a host must not block the others.
  const unconfirmed = await unconfirmedTargets(await planScan(store.db, request, actor), signal);
  const targets = request.targets.filter((text) => {
    const target = parseTarget(text);
    return !unconfirmed.includes(target.kind === 'range' ? formatTarget(target) : target.host);
  });
  const leftOut = `Nobody has confirmed being authorised to test ${listSome(unconfirmed, 5)}. Save the schedule again to do so.`;
  if (targets.length === 0) throw new ParapetError(leftOut);

  await submitScan(
    store,
    { ...request, targets },
    {
      requester: { actor, isQueued: true },
      signal,
      async onAdmit(trx, scanId) {
        const isWhole = unconfirmed.length === 0;
        await advance(trx, { last_run_at: now(), last_scan_id: scanId, note: isWhole ? null : leftOut });
        if (!isWhole) await announceProblem(trx, row, 'left out targets', leftOut);
      },
    },
  );
}

/** The start of the first future minute that passes the test, or of the last minute examined. */
function firstMinute(passes: (at: Date) => boolean, max: number): Date {
  const start = Math.floor(Date.now() / MINUTE_MS);
  let minute = start + 1;
  while (minute < start + max && !passes(new Date(minute * MINUTE_MS))) minute++;
  return new Date(minute * MINUTE_MS);
}
