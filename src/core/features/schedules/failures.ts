import type { ScheduleRow } from '../../platform/store/schedule-tables.js';
import type { Database } from '../../platform/store/sql.js';
import { dayOf } from '../../shared/catalogue/units.js';
import { type Announcement, announce } from '../outbox/announce.js';

type Schedule = Pick<ScheduleRow, 'id' | 'name' | 'project_id'>;

function eventOf({ id, name, project_id }: Schedule, what: string, text: string): Announcement {
  return {
    projectId: project_id,
    type: 'schedule.failed',
    // The same problem is reported once a day.
    key: `${id} ${dayOf()} ${text}`,
    severity: 'high',
    title: `Scheduled scan "${name}" ${what}`,
    text,
    path: '/dashboard?tab=settings',
    data: { schedule_id: id },
  };
}

/** @param what Completes `Scheduled scan "Nightly"`. */
export function announceProblem(
  trx: Database,
  schedule: Schedule,
  what: string,
  text: string,
): Promise<void> {
  return announce(trx, eventOf(schedule, what, text));
}

/** Reports a scan that has failed, if a schedule started it. */
export async function announceFailedRun(trx: Database, scanId: string, reason: string | null): Promise<void> {
  const schedule = await trx
    .selectFrom('schedules')
    .select(['id', 'name', 'project_id'])
    .where('last_scan_id', '=', scanId)
    .executeTakeFirst();
  if (!schedule) return;
  const event = eventOf(schedule, 'failed', reason ?? 'The scan failed.');
  await announce(trx, {
    ...event,
    key: scanId,
    path: `/results/${scanId}`,
    data: { ...event.data, scan_id: scanId },
  });
}
