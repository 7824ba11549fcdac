import type { SampleRow } from '../../platform/store/monitoring-tables.js';
import type { Database } from '../../platform/store/sql.js';
import { upsertAll } from '../../platform/store/upsert.js';
import type { ResponseOf } from '../../shared/contracts/api/index.js';
import {
  HISTORY_RANGES,
  type HistoryRange,
  MEASURES,
  type Measure,
  type Sample,
} from '../../shared/contracts/monitoring.js';
import { groupBy } from '../../shared/support/group.js';

/** Each reading is added to one bucket of every range. A range keeps a fixed number of buckets, so older data is coarser. */
export const RANGES: Record<HistoryRange, { seconds: number; steps: number }> = {
  hour: { seconds: 60, steps: 60 },
  day: { seconds: 900, steps: 96 },
  week: { seconds: 7200, steps: 84 },
  year: { seconds: 86_400, steps: 365 },
};

export type Reading = Partial<Record<Measure, number | null>>;

type Totals = Partial<Record<Measure, [sum: number, count: number]>>;

/** @param readings By asset. At most a hundred at once. */
export async function addSamples(
  trx: Database,
  source: SampleRow['source'],
  readings: ReadonlyMap<string, Reading>,
  time = Date.now(),
): Promise<void> {
  if (readings.size === 0) return;
  for (const span of HISTORY_RANGES) {
    const at = startOfStep(span, time);
    const earlier = await trx
      .selectFrom('samples')
      .select(['asset_id', 'totals'])
      .where('asset_id', 'in', [...readings.keys()])
      .where((eb) => eb.and({ source, span, at }))
      .execute();
    const begun = new Map(earlier.map((row): [string, Totals] => [row.asset_id, JSON.parse(row.totals)]));
    const rows = [...readings].map(([asset_id, reading]) => {
      const totals = JSON.stringify(added(begun.get(asset_id) ?? {}, reading));
      return { asset_id, source, span, at, totals };
    });
    await upsertAll(trx, 'samples', rows, ['asset_id', 'source', 'span', 'at'], ['totals']);

    const grown = [...readings.keys()].filter((id) => !begun.has(id));
    if (grown.length === 0) continue;
    await trx
      .deleteFrom('samples')
      .where('asset_id', 'in', grown)
      .where((eb) => eb.and({ source, span }))
      .where('at', '<', startOfRange(span, time))
      .execute();
  }
}

export async function historyOf(
  db: Database,
  assetId: string,
  span: HistoryRange,
  time = Date.now(),
): Promise<ResponseOf<'getAssetPerformance'>['history']> {
  const from = startOfRange(span, time);
  const rows = await db
    .selectFrom('samples')
    .select(['at', 'totals'])
    .where((eb) => eb.and({ asset_id: assetId, span }))
    .where('at', '>=', from)
    .orderBy('at')
    .execute();
  const samples = [...groupBy(rows, ({ at }) => at)].map(([at, ofEachSource]) => ({
    at,
    means: meansOf(Object.assign({}, ...ofEachSource.map(({ totals }) => JSON.parse(totals)))),
  }));
  return { from, step_seconds: RANGES[span].seconds, steps: RANGES[span].steps, samples };
}

function added(totals: Totals, reading: Reading): Totals {
  const sums = { ...totals };
  for (const measure of MEASURES) {
    const [sum, count] = totals[measure] ?? [0, 0];
    const value = reading[measure];
    if (typeof value === 'number') sums[measure] = [rounded(sum + value), count + 1];
  }
  return sums;
}

function meansOf(totals: Totals): Sample['means'] {
  return Object.fromEntries(
    Object.entries(totals).map(([measure, [sum, count]]) => [measure, rounded(sum / count)]),
  );
}

export function rounded(value: number): number {
  return Math.round(value * 1000) / 1000;
}

function startOfStep(span: HistoryRange, time: number): string {
  return new Date(time - (time % (RANGES[span].seconds * 1000))).toISOString();
}

function startOfRange(span: HistoryRange, time: number): string {
  const { seconds, steps } = RANGES[span];
  return startOfStep(span, time - (steps - 1) * seconds * 1000);
}
