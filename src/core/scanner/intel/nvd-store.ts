import { type Database, inChunks, inTransaction } from '../../platform/store/sql.js';
import type { Advisory } from './advisory.js';
import { BANNER_KINDS, type Fingerprint } from './fingerprints.js';
import { PRODUCTS } from './products.js';
import { entriesOf } from './stored.js';

/** One CVE. With no advisories, it no longer concerns any product that can be detected. */
export interface NvdRecord {
  id: string;
  modifiedAt: string;
  /** By `vendor:product`. */
  advisories: Map<string, Advisory>;
}

/** Our own products, and those whose version an imported fingerprint reads. */
export async function detectableCpes(db: Database): Promise<Set<string>> {
  const fingerprints = [...(await entriesOf(db, 'recog', BANNER_KINDS)).values()].flat();
  return new Set([...PRODUCTS.flatMap(({ cpes }) => cpes), ...cpesIn(fingerprints)]);
}

export function cpesIn(fingerprints: readonly Fingerprint[]): string[] {
  return fingerprints.flatMap(({ cpe, version }) => (cpe && version ? [cpe] : []));
}

export async function nvdAdvisoriesOf(db: Database, cpes: readonly string[]): Promise<Advisory[]> {
  const rows = await db
    .selectFrom('nvd_advisories')
    .select('data')
    .where('cpe', 'in', cpes)
    .orderBy('id')
    .execute();
  return rows.map(({ data }) => JSON.parse(data));
}

/** Each record takes the place of what is stored of its CVE, unless that is newer. */
export async function storeNvdRecords(db: Database, records: readonly NvdRecord[]): Promise<void> {
  const oldestFirst = records.toSorted((a, b) => a.modifiedAt.localeCompare(b.modifiedAt));
  const latest = [...new Map(oldestFirst.map((record) => [record.id, record])).values()];
  await inChunks(latest, (chunk) =>
    inTransaction(db, async (trx) => {
      const ids = chunk.map(({ id }) => id);
      const stored = await trx
        .selectFrom('nvd_advisories')
        .select(['id', 'modified_at'])
        .where('id', 'in', ids)
        .execute();
      const dates = new Map(stored.map(({ id, modified_at }) => [id, modified_at]));
      const fresh = chunk.filter(({ id, modifiedAt }) => modifiedAt >= (dates.get(id) ?? ''));
      const replaced = fresh.map(({ id }) => id).filter((id) => dates.has(id));
      if (replaced.length > 0) await trx.deleteFrom('nvd_advisories').where('id', 'in', replaced).execute();

      const rows = fresh.flatMap(({ id, modifiedAt, advisories }) =>
        [...advisories].map(([cpe, advisory]) => ({
          cpe,
          id,
          modified_at: modifiedAt,
          data: JSON.stringify(advisory),
        })),
      );
      await inChunks(rows, (some) =>
        trx
          .insertInto('nvd_advisories')
          .values(some)
          .onConflict((conflict) => conflict.doNothing())
          .execute(),
      );
    }),
  );
}

export async function countNvdRecords(db: Database): Promise<number> {
  const { count } = await db
    .selectFrom('nvd_advisories')
    .select((eb) => eb.fn.count('id').distinct().as('count'))
    .executeTakeFirstOrThrow();
  return Number(count);
}
