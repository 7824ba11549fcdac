import type { Actor } from '../../access/accounts/actor.js';
import { audit } from '../../access/accounts/audit.js';
import { type Database, now, storable } from '../../platform/store/sql.js';
import type { InputOf } from '../../shared/contracts/api/index.js';
import type { Warning } from '../../shared/contracts/warning.js';
import { listSome } from '../../shared/support/text.js';
import { chooseWarnings } from './queries.js';

const ACTIONS = { open: 'reopen', acknowledged: 'acknowledge', resolved: 'resolve' } as const;

/** Records a user's decision on warnings, all or none. Anyone who may triage the project's findings may call it. */
export function handleWarnings(
  db: Database,
  actor: Actor,
  { threats: ids, status, note }: InputOf<'handleThreats'>,
): Promise<Warning[]> {
  return db.transaction().execute(async (trx) => {
    const chosen = await chooseWarnings(trx, actor, ids);
    const changed = chosen.filter((warning) => warning.status !== status || note).map(({ id }) => id);
    if (changed.length === 0) return chosen;

    const isHandled = status !== 'open';
    await trx
      .updateTable('warnings')
      .set({
        status,
        handled_at: isHandled ? now() : null,
        handled_by: isHandled ? storable(actor.name) : null,
        note: storable(note || null),
      })
      .where('id', 'in', changed)
      .execute();
    await audit(trx, actor, `warning.${ACTIONS[status]}`, listSome(changed, 20), note);
    return chooseWarnings(trx, actor, ids);
  });
}
