import type { Database } from '../../platform/store/sql.js';
import { OWNER_ID } from '../../shared/catalogue/projects.js';
import { type Tier, tierAllows } from '../../shared/catalogue/tiers.js';
import { type Actor, actorOf } from '../accounts/actor.js';
import { canChange } from './access.js';
import { tierIn } from './team-seats.js';

/** The user that a background job runs as, with their current rights, or the reason why those no longer suffice. */
export async function jobActorOf(
  db: Database,
  userId: string | null,
  projectId: string,
  tier: Tier,
): Promise<Actor | string> {
  const row = await db
    .selectFrom('users')
    .select(['id', 'email', 'role', 'tier'])
    .where('id', '=', userId ?? '')
    .executeTakeFirst();
  if (!row) return 'The account that set it up was deleted';
  const user = actorOf(row, { kind: row.id === OWNER_ID ? 'folder' : 'job' }, null);
  if (!(await canChange(db, user, projectId)))
    return `${user.name}, who set it up, can no longer change this project`;
  if (!tierAllows(await tierIn(db, user, projectId), tier))
    return `${user.name}, who set it up, no longer has the ${tier} tier`;
  return user;
}
