import { type Database, inChunks, keyOf } from '../../src/core/platform/store/sql.js';
import { keyPartsOf } from '../../src/core/scanner/engine/observations.js';
import type { Observation, SentWrite, Withheld } from '../../src/index.js';

export function madeWithheld(fields: Partial<Withheld> = {}): Withheld {
  return {
    id: 'contact',
    method: 'POST',
    url: 'https://shop.example.com/contact',
    reason: 'Nothing shows that this POST only reads',
    code: 'post',
    fields: ['name', 'message'],
    found_on: null,
    allow_with: '--submit /contact',
    ...fields,
  };
}

/** @param second Of the same minute. */
export function madeWrite(fields: Partial<SentWrite> = {}, second = 0): SentWrite {
  return {
    id: `write${second}`,
    method: 'POST',
    url: 'https://shop.example.com/profile',
    marker: 'parapet',
    at: new Date(Date.UTC(2031, 4, 4, 10, 15, second)).toISOString(),
    status: 200,
    values: [{ name: 'motto', value: `parapet${second}` }],
    restores: false,
    ...fields,
  };
}

/** Adds to a stored scan what a larger site would have given it. */
export async function plant(db: Database, scanId: string, withheld: Withheld[], writes: SentWrite[] = []) {
  const observations: Observation[] = [
    ...withheld.map((data) => ({ kind: 'withheld', data }) as const),
    ...writes.map((data) => ({ kind: 'leftover', data }) as const),
  ];
  const rows = observations.map((observation) => ({
    scan_id: scanId,
    key: keyOf(observation.kind, ...keyPartsOf(observation)),
    kind: observation.kind,
    data: JSON.stringify(observation.data),
  }));
  await inChunks(rows, (chunk) => db.insertInto('observations').values(chunk).execute());
}
