import { type EventBody, eventBodySchema, type ScanEvent } from '../contracts/events.js';
import { observationSchema } from '../contracts/observations.js';
import { findingsOfScan } from '../findings/of-scan.js';
import { getScan } from '../scans/queries.js';
import type { Database } from '../store/sql.js';

/** An import happens all at once, so only its notices are stored as events. The rest are made from its results. */
export async function* eventsOfImport(
  db: Database,
  scanId: string,
  after: number,
): AsyncGenerator<ScanEvent> {
  const scan = await getScan(db, scanId);
  const notices = await db
    .selectFrom('events')
    .select('body')
    .where('scan_id', '=', scanId)
    .orderBy('seq')
    .execute();
  const observations = await db
    .selectFrom('observations')
    .select(['kind', 'data'])
    .where('scan_id', '=', scanId)
    .orderBy('key')
    .execute();
  const bodies: EventBody[] = [
    { type: 'scan_started', targets: scan.targets, steps: [] },
    ...notices.map(({ body }) => eventBodySchema.parse(JSON.parse(body))),
    ...observations.map(({ kind, data }) => ({
      type: 'observation' as const,
      observation: observationSchema.parse({ kind, data: JSON.parse(data) }),
    })),
    ...(await findingsOfScan(db, scan)).map((finding) => ({ type: 'finding' as const, finding })),
    { type: 'scan_finished', status: scan.status, reason: scan.reason },
  ];
  for (const [index, body] of bodies.entries()) {
    if (index >= after) yield { scan_id: scanId, seq: index + 1, at: scan.created_at, ...body };
  }
}
