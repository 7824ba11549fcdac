import { sql } from 'kysely';
import { type Database, inChunks, keyOf, storable } from '../../platform/store/sql.js';
import { upsertAll } from '../../platform/store/upsert.js';
import type { Batch } from '../../scanner/engine/batch.js';
import { describedHostOf } from '../findings/seen-hosts.js';
import { writeTraffic } from '../traffic/stored.js';

/** Writes all of a batch but its findings and events. */
export async function writeResults(trx: Database, scanId: string, batch: Batch): Promise<void> {
  for (const write of [
    writeUnits,
    writeObservations,
    writeCoverage,
    writeRetractions,
    writeSteps,
    writeNotes,
    writeHandovers,
    writeContacts,
    writeTraffic,
  ]) {
    await write(trx, scanId, batch);
  }
}

function writeUnits(trx: Database, scanId: string, batch: Batch): Promise<void> {
  return upsertAll(
    trx,
    'units',
    [...batch.units.values()].map((unit) => ({ ...unit, scan_id: scanId, place: storable(unit.place) })),
    ['scan_id', 'key'],
    ['status', 'input', 'checkpoint'],
  );
}

function writeObservations(trx: Database, scanId: string, batch: Batch): Promise<void> {
  return inChunks([...batch.observations], (chunk) =>
    trx
      .insertInto('observations')
      .values(
        chunk.map(([key, { observation, isProvisional }]) => ({
          scan_id: scanId,
          key,
          kind: observation.kind,
          host: describedHostOf(observation),
          is_provisional: isProvisional ? 1 : 0,
          data: JSON.stringify(observation.data),
        })),
      )
      .onConflict((conflict) =>
        conflict.columns(['scan_id', 'key']).doUpdateSet((eb) => ({
          data: eb.ref('excluded.data'),
          is_provisional: eb.ref('excluded.is_provisional'),
        })),
      )
      .execute(),
  );
}

function writeCoverage(trx: Database, scanId: string, batch: Batch): Promise<void> {
  const rows = [...batch.coverage].map(([key, { unit, step, checks, place, status, reason }]) => ({
    unit,
    scan_id: scanId,
    key,
    step,
    checks: JSON.stringify(checks),
    place: storable(place),
    status,
    reason: storable(reason),
  }));
  return upsertAll(trx, 'coverage', rows, ['scan_id', 'key'], ['status', 'reason', 'unit']);
}

function writeRetractions(trx: Database, scanId: string, batch: Batch): Promise<void> {
  return inChunks([...batch.retracted], async (keys) => {
    for (const table of ['observations', 'coverage'] as const)
      await trx.deleteFrom(table).where('scan_id', '=', scanId).where('key', 'in', keys).execute();
  });
}

async function writeSteps(trx: Database, scanId: string, batch: Batch): Promise<void> {
  for (const { id, status, reason } of batch.steps.values()) {
    await trx
      .updateTable('scan_steps')
      .set({ status, reason: storable(reason) })
      .where('scan_id', '=', scanId)
      .where('step', '=', id)
      .execute();
  }
}

async function writeNotes(trx: Database, scanId: string, batch: Batch): Promise<void> {
  if (batch.notes.length === 0) return;
  const { last } = await trx
    .selectFrom('notes')
    .select((eb) => eb.fn.max<number | null>('position').as('last'))
    .where('scan_id', '=', scanId)
    .executeTakeFirstOrThrow();
  const rows = batch.notes.map((note, index) => ({
    scan_id: scanId,
    position: (last ?? -1) + 1 + index,
    note,
  }));
  await inChunks(rows, (chunk) => trx.insertInto('notes').values(chunk).execute());
}

function writeHandovers(trx: Database, scanId: string, batch: Batch): Promise<void> {
  return inChunks(batch.handovers, (chunk) =>
    trx
      .insertInto('handovers')
      .values(chunk.map((handover) => ({ ...handover, scan_id: scanId })))
      .onConflict((conflict) => conflict.doNothing())
      .execute(),
  );
}

/** Adds to the sums that earlier batches left. */
function writeContacts(trx: Database, scanId: string, batch: Batch): Promise<void> {
  const rows = [...batch.contacts].map(([key, contact]) => ({
    scan_id: scanId,
    key: keyOf(key),
    kind: contact.kind,
    host: contact.host,
    address: contact.address,
    lowest_port: contact.lowestPort,
    highest_port: contact.highestPort,
    count: contact.count,
    first_at: new Date(contact.firstAt).toISOString(),
    last_at: new Date(contact.lastAt).toISOString(),
  }));
  return inChunks(rows, (chunk) =>
    trx
      .insertInto('contacts')
      .values(chunk)
      .onConflict((conflict) =>
        conflict.columns(['scan_id', 'key']).doUpdateSet({
          count: sql`contacts.count + excluded.count`,
          last_at: sql`excluded.last_at`,
          lowest_port: sql`case when excluded.lowest_port < contacts.lowest_port
            then excluded.lowest_port else contacts.lowest_port end`,
          highest_port: sql`case when excluded.highest_port > contacts.highest_port
            then excluded.highest_port else contacts.highest_port end`,
        }),
      )
      .execute(),
  );
}
