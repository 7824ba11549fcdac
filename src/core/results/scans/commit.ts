import { type Database, inChunks, inTransaction, now, storable } from '../../platform/store/sql.js';
import type { Batch } from '../../scanner/engine/batch.js';
import type { Ending } from '../../scanner/engine/outcomes.js';
import type { EventBody } from '../../shared/contracts/events.js';
import { OWN_SOURCE } from '../../shared/contracts/finding.js';
import type { Progress } from '../../shared/contracts/scan.js';
import { ParapetError } from '../../shared/support/errors.js';
import { recordAbsences } from '../findings/absences.js';
import { corroborate } from '../findings/corroborate.js';
import { describeFindings } from '../findings/describe.js';
import { resultListeners } from '../findings/listeners.js';
import { answeringHostOf, describedHostOf, recordHosts } from '../findings/seen-hosts.js';
import { recordPlaces, recordSightings } from '../findings/sightings.js';
import { writeResults } from './write-results.js';

/** The right to write one scan's results. */
export interface Lease {
  scanId: string;
  projectId: string;
  runner: string;
  isEphemeral: boolean;
  /** Runs in the transaction that ends the scan. */
  onEnd?(trx: Database): Promise<void>;
}

export class LeaseLostError extends ParapetError {
  constructor(message = 'The scan was ended by another process.') {
    super(message);
  }
}

/** Writes a batch with its events and the heartbeat, all or nothing. Says whether to cancel. */
export function commitBatch(
  db: Database,
  lease: Lease,
  batch: Batch,
  progress: Progress,
  ending?: Ending,
  at = now(),
): Promise<{ isCancelRequested: boolean }> {
  return inTransaction(db, async (trx) => {
    const scan = await trx
      .updateTable('scans')
      .set({ heartbeat_at: at, progress: JSON.stringify(progress) })
      .set((eb) => ({ last_event: eb('last_event', '+', batch.events.length) }))
      .$if(ending !== undefined, (update) =>
        update.set({
          status: ending?.status,
          reason: storable(ending?.reason ?? null),
          reason_code: ending?.signIn ? 'sign-in-failed' : null,
          finished_at: at,
          runner: null,
        }),
      )
      .where('id', '=', lease.scanId)
      .where('runner', '=', lease.runner)
      .returning(['last_event', 'cancel_requested_at'])
      .executeTakeFirst();
    if (!scan) throw new LeaseLostError();

    if (ending?.signIn) {
      const screenshot = ending.signIn.screenshot?.toString('base64') ?? null;
      await trx.updateTable('scan_plans').set({ screenshot }).where('scan_id', '=', lease.scanId).execute();
    }
    await writeResults(trx, lease.scanId, batch);
    const observations = [...batch.observations.values()].map(({ observation }) => observation);
    await recordHosts(trx, lease, observations.map(answeringHostOf));
    if (!lease.isEphemeral) await resultListeners().hostsSeen(trx, lease, observations.map(describedHostOf));
    const bodies = await writeFindings(trx, lease, at, batch);

    const first = scan.last_event - bodies.length + 1;
    const events = bodies.map((body, index) => ({
      scan_id: lease.scanId,
      seq: first + index,
      at,
      body: JSON.stringify(body),
    }));
    await inChunks(events, (chunk) => trx.insertInto('events').values(chunk).execute());
    if (ending) await lease.onEnd?.(trx);
    if (ending?.status === 'failed') await resultListeners().scanFailed(trx, lease.scanId, ending.reason);
    return { isCancelRequested: scan.cancel_requested_at !== null };
  });
}

/** Returns the batch's events, with each finding in its place. */
async function writeFindings(
  trx: Database,
  { scanId, projectId, isEphemeral }: Lease,
  at: string,
  batch: Batch,
): Promise<EventBody[]> {
  const seen = {
    scanId,
    projectId,
    at,
    source: OWN_SOURCE,
    mode: isEphemeral ? 'ephemeral' : 'live',
  } as const;
  await recordSightings(trx, seen, batch.sightings);
  await corroborate(trx, seen, batch.corroborations);
  await recordPlaces(trx, batch.places);
  await recordAbsences(trx, seen, [...batch.absences.values()]);
  const findings = await describeFindings(
    trx,
    batch.sightings.map(({ id }) => ({ sightingId: id })),
  );
  const byFingerprint = new Map(findings.map((finding) => [finding.fingerprint, finding]));
  return batch.events.map((event) => {
    if (event.type !== 'sighting') return event;
    const finding = byFingerprint.get(event.fingerprint);
    if (!finding) throw new Error(`The finding ${event.fingerprint} was not stored`);
    return { type: 'finding', finding };
  });
}
