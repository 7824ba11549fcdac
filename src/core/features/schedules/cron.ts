import { Cron } from 'croner';
import { clockOf } from '../../access/projects/hours.js';
import { now } from '../../platform/store/sql.js';
import { ParapetError } from '../../shared/support/errors.js';
import { truncate } from '../../shared/support/text.js';

/** The first scheduled time after a moment. Missed runs are skipped. */
export function nextRunOf({ cron, timezone }: { cron: string; timezone: string }, after = now()): string {
  clockOf(timezone);
  const invalid = new ParapetError(
    `"${truncate(cron, 60)}" is no cron expression that ever fires. Give five fields, such as "0 2 * * 1".`,
  );
  if (cron.split(/\s+/).length !== 5) throw invalid;
  let next: Date | null;
  try {
    next = new Cron(cron, { timezone }).nextRun(new Date(after));
  } catch {
    throw invalid;
  }
  if (!next) throw invalid;
  return next.toISOString();
}
