import { retryDuringOutage } from '../../platform/store/outage.js';
import type { Database } from '../../platform/store/sql.js';
import { eventBodySchema, type ScanUpdate } from '../../shared/contracts/events.js';
import { isActive } from '../../shared/contracts/scan.js';
import { summariseWithheld } from '../../shared/contracts/writes.js';
import { Alarm } from '../../shared/support/alarm.js';
import { isAbandoned, noSuchScan, progressOf } from './queries.js';
import { withheldBy } from './report.js';

const POLL_MS = 200;
const EVENTS_PER_READ = 1000;

export interface WatchOptions {
  /** Stops watching. The scan goes on. */
  signal?: AbortSignal;
  /** Start after the event with this number. */
  after?: number;
  /** False gives the events so far, and does not wait for more. */
  follows?: boolean;
  /** Signalled by a scan in this process, which saves waiting for the next poll. */
  alarm?: Alarm;
}

/** A scan's events from the store, in order and with its progress in between, until the scan is over. */
export async function* watchScan(
  db: Database,
  scanId: string,
  options: WatchOptions = {},
): AsyncGenerator<ScanUpdate> {
  const { signal, alarm = new Alarm() } = options;
  let seen = options.after ?? 0;
  let lastProgress = '';

  while (!signal?.aborted) {
    const scan = await retryDuringOutage(() =>
      db.selectFrom('scans').selectAll().where('id', '=', scanId).executeTakeFirst(),
    );
    if (!scan) throw noSuchScan(scanId);
    // A scan in this process is known to be alive, however long the machine slept.
    const isOver = !isActive(scan.status) || (!options.alarm && isAbandoned(scan));
    if (scan.progress !== lastProgress) yield { type: 'progress', ...progressOf(scan) };
    lastProgress = scan.progress;

    while (seen < scan.last_event && !signal?.aborted) {
      const upTo = Math.min(scan.last_event, seen + EVENTS_PER_READ);
      const events = db
        .selectFrom('events')
        .selectAll()
        .where('scan_id', '=', scanId)
        .where((eb) => eb.between('seq', seen + 1, upTo))
        .orderBy('seq');
      const rows = await retryDuringOutage(() => events.execute());
      for (const { body, ...place } of rows) {
        const event = { ...place, ...eventBodySchema.parse(JSON.parse(body)) };
        const isEnd = event.type === 'scan_finished' && event.seq === scan.last_event;
        const withheld_summary =
          isEnd && summariseWithheld(await retryDuringOutage(() => withheldBy(db, scanId)));
        yield withheld_summary ? { ...event, withheld_summary } : event;
      }
      seen = upTo;
    }
    if (isOver || options.follows === false) return;
    await alarm.wait(POLL_MS);
  }
}
