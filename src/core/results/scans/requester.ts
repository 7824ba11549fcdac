import { type Actor, folderOwner, isAtFolder } from '../../access/accounts/actor.js';
import { tierIn } from '../../access/projects/team-seats.js';
import { readSettings } from '../../platform/settings/settings.js';
import { countOf } from '../../platform/store/paging.js';
import type { Database } from '../../platform/store/sql.js';
import type { Plan } from '../../scanner/engine/plan.js';
import { OWNER_TIER, type Tier } from '../../shared/catalogue/tiers.js';
import { ACTIVE_STATUSES } from '../../shared/contracts/scan.js';
import { ParapetError } from '../../shared/support/errors.js';
import { plural } from '../../shared/support/text.js';

/** Who wants a scan run, and how it will be. */
export interface Requester {
  actor: Actor;
  /** A server's dispatcher runs the scan. Otherwise the caller does. */
  isQueued: boolean;
}

export function ownerAtFolder(): Requester {
  return { actor: folderOwner(), isQueued: false };
}

/** The practice site is open to every tier. */
export async function tierFor(
  db: Database,
  actor: Actor,
  { isPractice, project }: Pick<Plan, 'isPractice' | 'project'>,
): Promise<Tier> {
  return isPractice ? OWNER_TIER : tierIn(db, actor, project.id);
}

/** Call it in the transaction that makes a scan pending. */
export async function assertRoomInQueue(trx: Database, actor: Actor): Promise<void> {
  if (isAtFolder(actor)) return;
  // The write locks the user's row, so that their parallel requests count one after the other.
  await trx
    .updateTable('users')
    .set((eb) => ({ tier: eb.ref('tier') }))
    .where('id', '=', actor.id)
    .execute();
  const max = (await readSettings(trx)).max_queued_scans;
  const queued = trx
    .selectFrom('scans')
    .where('status', 'in', ACTIVE_STATUSES)
    .where('is_queued', '=', 1)
    .where('started_by', '=', actor.id);
  if ((await countOf(queued)) < max) return;
  throw new ParapetError(
    `You have ${plural(max, 'scan')} waiting or running, which is the limit. Wait for one to end, or cancel one.`,
    'quota',
  );
}
