import * as z from 'zod';
import type { Coverage } from '../contracts/coverage.js';
import { type Observation, observationSchema } from '../contracts/observations.js';
import { type Progress, progressSchema } from '../contracts/scan.js';
import type { Store } from '../store/store.js';
import { groupBy } from '../support/group.js';
import type { Note } from './notebook.js';

const noteSchema = z.object({ topic: z.string(), key: z.string(), value: z.string() });

/** What a scan has stored in its earlier runs. For a new scan, it is empty. */
export interface EarlierWork {
  units: { task: string; input: unknown; checkpoint: unknown; isDone: boolean }[];
  coverage: Omit<Coverage, 'checks'>[];
  observations: Map<string, Observation>;
  sightings: { id: string; fingerprint: string; places: string[] }[];
  notes: Note[];
  progress: Progress;
}

export async function loadEarlierWork({ db, vault }: Store, scanId: string): Promise<EarlierWork> {
  const opened = (stored: string): unknown => JSON.parse(vault.open(stored));
  const scan = await db
    .selectFrom('scans')
    .select('progress')
    .where('id', '=', scanId)
    .executeTakeFirstOrThrow();
  const units = await db
    .selectFrom('units')
    .select(['task', 'input', 'checkpoint', 'status'])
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
  const notes = await db
    .selectFrom('notes')
    .select('note')
    .where('scan_id', '=', scanId)
    .orderBy('position')
    .execute();

  return {
    units: units.map(({ task, input, checkpoint, status }) => ({
      task,
      input: opened(input),
      checkpoint: JSON.parse(checkpoint ?? 'null'),
      isDone: status === 'done',
    })),
    coverage: await db
      .selectFrom('coverage')
      .select(['step', 'place', 'status', 'reason'])
      .where('scan_id', '=', scanId)
      .execute(),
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
    notes: notes.map(({ note }) => noteSchema.parse(opened(note))),
    progress: progressSchema.parse(JSON.parse(scan.progress)),
  };
}
