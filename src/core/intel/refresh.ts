import type { Actor } from '../accounts/actor.js';
import { audit } from '../accounts/audit.js';
import { FETCHED_FEEDS } from '../catalogue/feeds.js';
import { type FeedSchedule, feedScheduleSchema, type ReplyOf } from '../contracts/api/index.js';
import type { Duty } from '../duties/duty.js';
import { callDuty, dropDuty } from '../duties/timetable.js';
import { nextRunOf } from '../schedules/cron.js';
import { forgetSetting, saveSetting, storedValues } from '../settings/settings.js';
import { type Database, now } from '../store/sql.js';

type Refresh = ReplyOf<'getFeedRefresh'>;

const SETTING = 'feed_schedule';
const SUBJECT = 'all';
const REFRESHER = { name: 'feed refresh', source: null };

/** A feed that fails keeps its old data and its error, and is tried again with the next refresh. */
export const feedsDuty: Duty = async ({ store: { db }, signal }) => {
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
  const duty = await db
    .selectFrom('duties')
    .select(['due_at', 'runner'])
    .where((eb) => eb.and({ kind: 'feeds', subject: SUBJECT }))
    .executeTakeFirst();
  const { due_at = null, runner = null } = duty ?? {};
  const is_running = runner !== null || (due_at !== null && due_at <= now());
  return { schedule: await scheduleOf(db), is_running, next_run_at: is_running ? null : due_at };
}

export function scheduleRefresh(db: Database, actor: Actor, schedule: FeedSchedule | null): Promise<Refresh> {
  const next = schedule && nextRunOf(schedule);
  return db.transaction().execute(async (trx) => {
    const { is_running } = await refreshOf(trx);
    await (schedule ? saveSetting(trx, SETTING, schedule) : forgetSetting(trx, SETTING));
    // One that is running reads the new schedule when it ends.
    if (!next || !is_running) await dropDuty(trx, 'feeds', SUBJECT);
    if (next && !is_running) await callDuty(trx, 'feeds', SUBJECT, next);
    await audit(trx, actor, 'feed.schedule', schedule ? `${schedule.cron} ${schedule.timezone}` : 'off');
    return refreshOf(trx);
  });
}

export function startRefresh(db: Database, actor: Actor): Promise<Refresh> {
  return db.transaction().execute(async (trx) => {
    if (!(await refreshOf(trx)).is_running) await callDuty(trx, 'feeds', SUBJECT);
    await audit(trx, actor, 'feed.refresh', SUBJECT);
    return refreshOf(trx);
  });
}

async function scheduleOf(db: Database): Promise<FeedSchedule | null> {
  return feedScheduleSchema.nullable().parse((await storedValues(db, [SETTING]))[SETTING] ?? null);
}
