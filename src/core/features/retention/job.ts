import type { JobHandler } from '../../platform/jobs/job.js';
import { readSettings } from '../../platform/settings/settings.js';
import { type Database, fromNow } from '../../platform/store/sql.js';
import { purgeDeletedScans, scansDueForPurge } from '../../results/scans/lifecycle.js';
import { DAY_MS } from '../../shared/catalogue/units.js';
import { eraseOldScans } from './old-scans.js';

/** Each retention setting, with the function that deletes data older than a given time. */
const RULES = {
  retention_scan_days: eraseOldScans,
  retention_report_days: (db: Database, before: string) =>
    db.deleteFrom('reports').where('created_at', '<', before).execute(),
  async retention_event_days(db: Database, before: string) {
    await db.deleteFrom('siem_events').where('created_at', '<', before).execute();
    // A finding's warning is kept with the finding, or it would be raised again.
    await db
      .deleteFrom('warnings')
      .where('status', '=', 'resolved')
      .where('finding_id', 'is', null)
      .where('handled_at', '<', before)
      .execute();
  },
};

const SETTINGS = Object.keys(RULES) as (keyof typeof RULES)[];

/** Deletes data that is past its retention. The audit log and compliance snapshots are never deleted. */
export const retentionJob: JobHandler = async ({ store: { db }, signal }) => {
  await purgeDeletedScans(db);
  const settings = await readSettings(db);
  for (const key of SETTINGS)
    if (settings[key] > 0) await RULES[key](db, fromNow(-settings[key] * DAY_MS), signal);
  return null;
};

export async function needsRetention(db: Database): Promise<boolean> {
  const settings = await readSettings(db);
  return SETTINGS.some((key) => settings[key] > 0) || (await scansDueForPurge(db)).length > 0;
}
