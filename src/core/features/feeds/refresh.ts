import type { Actor } from '../../access/accounts/actor.js';
import { audit } from '../../access/accounts/audit.js';
import type { JobHandler } from '../../platform/jobs/job.js';
import { cancelJob, enqueueJob } from '../../platform/jobs/timetable.js';
import { forgetSetting, saveSetting, storedValues } from '../../platform/settings/settings.js';
import { type Database, now } from '../../platform/store/sql.js';
import { FETCHED_FEEDS } from '../../shared/catalogue/feeds.js';
import { type FeedSchedule, feedScheduleSchema, type ResponseOf } from '../../shared/contracts/api/index.js';
import { nextRunOf } from '../schedules/cron.js';

type Refresh = ResponseOf<'getFeedRefresh'>;

const SETTING = 'feed_schedule';
const SUBJECT = 'all';
const REFRESHER = { name: 'feed refresh', source: null };

/** A feed that fails keeps its old data and its error, and is tried again with the next refresh. */
export const feedsJob: JobHandler = async ({ store: { db }, signal }) => {
  const { updateFeed } = await import('./update.js');
  for (const feed of FETCHED_FEEDS) {
    let remaining: string | null;
    do {
      signal.throwIfAborted();
      ({ remaining } = await updateFeed(db, feed, { actor: REFRESHER, isOffline: false, signal }));
    } while (remaining !== null);
  }
  const schedule = await scheduleOf(db);
  return schedule && nextRunOf(schedule);
};

export async function refreshOf(db: Database): Promise<Refresh> {
  const job = await db
    .selectFrom('duties')
    .select(['due_at', 'runner'])
    .where((eb) => eb.and({ kind: 'feeds', subject: SUBJECT }))
    .executeTakeFirst();
  const { due_at = null, runner = null } = job ?? {};
  const is_running = runner !== null || (due_at !== null && due_at <= now());
  return { schedule: await scheduleOf(db), is_running, next_run_at: is_running ? null : due_at };
}

export function scheduleRefresh(db: Database, actor: Actor, schedule: FeedSchedule | null): Promise<Refresh> {
  const next = schedule && nextRunOf(schedule);
  return db.transaction().execute(async (trx) => {
    const { is_running } = await refreshOf(trx);
    await (schedule ? saveSetting(trx, SETTING, schedule) : forgetSetting(trx, SETTING));
    // A running refresh reads the new schedule when it ends.
    if (!next || !is_running) await cancelJob(trx, 'feeds', SUBJECT);
    if (next && !is_running) await enqueueJob(trx, 'feeds', SUBJECT, next);
    await audit(trx, actor, 'feed.schedule', schedule ? `${schedule.cron} ${schedule.timezone}` : 'off');
    return refreshOf(trx);
  });
}

export function startRefresh(db: Database, actor: Actor): Promise<Refresh> {
  return db.transaction().execute(async (trx) => {
    if (!(await refreshOf(trx)).is_running) await enqueueJob(trx, 'feeds', SUBJECT);
    await audit(trx, actor, 'feed.refresh', SUBJECT);
    return refreshOf(trx);
  });
}

async function scheduleOf(db: Database): Promise<FeedSchedule | null> {
  return feedScheduleSchema.nullable().parse((await storedValues(db, [SETTING]))[SETTING] ?? null);
}
