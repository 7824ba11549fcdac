import type { JobHandler } from '../../platform/jobs/job.js';
import { clockMs } from '../../platform/store/clock.js';
import { fromNow, now, storable } from '../../platform/store/sql.js';
import { pullsAlerts } from '../../shared/catalogue/provider-fields.js';
import { DAY_MS } from '../../shared/catalogue/units.js';
import { ParapetError } from '../../shared/support/errors.js';
import { changeDestination, openClient, RECHECK_MS, readDestination } from './open-client.js';
import { PROVIDERS } from './providers/registry.js';
import { storeAlerts, trimSiemEvents } from './store-alerts.js';

const FIRST_LOOK_BACK_MS = DAY_MS;
/** Each pull reaches back so far behind the cursor, for alerts that were indexed late and for clocks that differ. */
const OVERLAP_MS = 600_000;
/** After a long outage the cursor moves in steps, so that a failure does not start it all again. */
const MAX_WINDOW_MS = 2 * DAY_MS;

/** Pulls a SIEM's alerts. The cursor moves only once its whole window is stored. */
export const siemJob: JobHandler = async (context, id) => {
  const { db } = context.store;
  const row = await readDestination(db, id);
  const pull = row && PROVIDERS[row.provider].pull;
  if (!row || !pull || row.is_paused || !pullsAlerts(row.provider, JSON.parse(row.settings))) return null;

  const present = clockMs();
  const from = row.pulled_until ? Date.parse(row.pulled_until) - OVERLAP_MS : present - FIRST_LOOK_BACK_MS;
  const to = new Date(Math.min(present, from + MAX_WINDOW_MS));
  try {
    const client = await openClient(context, row);
    if (!client) return fromNow(RECHECK_MS);
    for await (const alerts of pull(client, { from: new Date(from), to })) {
      context.signal.throwIfAborted();
      await storeAlerts(db, row, alerts);
    }
  } catch (error) {
    if (!(error instanceof ParapetError)) throw error;
    await changeDestination(db, id, { pull_error: storable(error.message) });
    return fromNow(row.interval_seconds * 1000);
  }
  await changeDestination(db, id, { pull_error: null, pulled_at: now(), pulled_until: to.toISOString() });
  await trimSiemEvents(db, id);
  return fromNow(to.getTime() < present ? 0 : row.interval_seconds * 1000);
};
