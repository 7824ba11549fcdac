import { type Database, now } from '../../platform/store/sql.js';
import { dayOf } from '../../shared/catalogue/units.js';
import { OWN_SOURCE } from '../../shared/contracts/finding.js';
import { pluck } from '../../shared/support/objects.js';
import { addHistory } from './history.js';

/** Reopens the findings whose risk acceptance has expired. Call it before reading or gating on statuses. */
export async function expireAcceptances(db: Database): Promise<void> {
  const today = dayOf();
  // The common case takes no write lock.
  const any = db.selectFrom('findings').select('id').where('accepted_until', '<', today).limit(1);
  if (!(await any.executeTakeFirst())) return;

  await db.transaction().execute(async (trx) => {
    const at = now();
    const expired = await trx
      .updateTable('findings')
      .set({ status: 'open', accepted_until: null })
      .where('accepted_until', '<', today)
      .returning('id')
      .execute();
    const entry = {
      at,
      actor: OWN_SOURCE,
      field: 'status',
      value: 'open',
      note: 'The acceptance expired',
    } as const;
    await addHistory(trx, pluck(expired, 'id'), entry);
  });
}
