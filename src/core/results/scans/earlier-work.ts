import * as z from 'zod';
import type { Database } from '../../platform/store/sql.js';
import type { Store } from '../../platform/store/store.js';
import type { Part } from '../../scanner/engine/part.js';
import type { EarlierWork } from '../../scanner/engine/services.js';
import { REASON_CODES } from '../../scanner/engine/services.js';
import { type ReasonCode, reasonCodeSchema } from '../../shared/contracts/coverage.js';
import { observationSchema } from '../../shared/contracts/observations.js';
import { progressSchema } from '../../shared/contracts/scan.js';
import { groupBy } from '../../shared/support/group.js';
import { loadGatheredFingerprints } from '../findings/gathered.js';
import { LeaseLostError } from './commit.js';

const noteSchema = z.object({ topic: z.string(), key: z.string(), value: z.string() });

/** How reasons began in scans that were stored before there were codes. */
const UNCODED_REASONS: [string, ReasonCode][] = [
  ['Shut out', 'access-denied'],
  ['No port answered', 'no-answer'],
  ['Cannot tell: the server answered 404', 'not-found'],
];

/** @param part Its progress is its own, and the rest is the whole scan's. */
export async function loadEarlierWork(
  { db, vault }: Store,
  scanId: string,
  part?: Part,
): Promise<EarlierWork> {
  const opened = (stored: string): unknown => JSON.parse(vault.open(stored));
  const run = part
    ? db
        .selectFrom('scan_parts')
        .select('progress')
        .where('scan_id', '=', scanId)
        .where('part', '=', part.index)
    : db.selectFrom('scans').select('progress').where('id', '=', scanId);
  const { progress } = await run.executeTakeFirstOrThrow(() => new LeaseLostError());
  const handovers = await openHandovers(db, scanId).select(['task', 'input']).execute();
  const units = await db
    .selectFrom('units')
    .select(['key', 'task', 'input', 'checkpoint', 'status'])
    .where('scan_id', '=', scanId)
    .execute();
  const observations = await db
    .selectFrom('observations')
    .select(['key', 'kind', 'data'])
    .where('scan_id', '=', scanId)
    .where('is_provisional', '=', 0)
    .execute();
  const places = await db
    .selectFrom('sightings')
    .innerJoin('findings', 'findings.id', 'sightings.finding_id')
    .innerJoin('sighting_places', 'sighting_places.sighting_id', 'sightings.id')
    .select(['sightings.id', 'fingerprint', 'place'])
    .where('scan_id', '=', scanId)
    .execute();
  const coverage = await db
    .selectFrom('coverage')
    .select(['step', 'place', 'status', 'reason'])
    .where('scan_id', '=', scanId)
    .execute();
  const noteRows = await db
    .selectFrom('notes')
    .select('note')
    .where('scan_id', '=', scanId)
    .orderBy('position')
    .execute();
  const notes = noteRows.map(({ note }) => noteSchema.parse(opened(note)));
  const codes = new Map(
    notes.filter(({ topic }) => topic === REASON_CODES).map(({ key, value }) => [key, value]),
  );
  const codeOf = (reason: string): ReasonCode | undefined =>
    reasonCodeSchema.safeParse(codes.get(reason)).data ??
    UNCODED_REASONS.find(([start]) => reason.startsWith(start))?.[1];

  return {
    units: units.map(({ key, task, input, checkpoint, status }) => ({
      key,
      task,
      input: opened(input),
      checkpoint: opened(checkpoint ?? 'null'),
      isDone: status === 'done',
    })),
    handovers: handovers.map(({ task, input }) => ({ task, input: opened(input) })),
    coverage: coverage.map((row) => ({ ...row, code: codeOf(row.reason ?? '') })),
    observations: new Map(
      observations.map(({ key, kind, data }) => [
        key,
        observationSchema.parse({ kind, data: JSON.parse(data) }),
      ]),
    ),
    sightings: [...groupBy(places, ({ id }) => id)].map(([id, rows]) => ({
      id,
      fingerprint: rows[0]?.fingerprint ?? '',
      places: rows.map(({ place }) => place),
    })),
    gathered: await loadGatheredFingerprints(db, scanId),
    notes,
    progress: progressSchema.parse(JSON.parse(progress)),
  };
}

export function openHandovers(db: Database, scanId: string) {
  const taken = db.selectFrom('units').select('key').where('scan_id', '=', scanId);
  return db
    .selectFrom('handovers')
    .where('scan_id', '=', scanId)
    .where((eb) => eb.not(eb.exists(taken.where('key', '=', eb.ref('handovers.key')))));
}
