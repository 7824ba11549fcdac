import type { Database } from '../../platform/store/sql.js';
import { isModerator } from '../../shared/catalogue/roles.js';
import type { ProjectEntry } from '../../shared/contracts/api/index.js';
import { type Actor, nameOfUser } from '../accounts/actor.js';
import { tierIn } from '../teams/seats.js';
import { canChange } from './access.js';
import { listAuthorizations } from './authorizations.js';
import { listMembers } from './members.js';
import { isUnused, projectOf } from './projects.js';

/** A project as this caller sees it. */
export async function entryOf(db: Database, actor: Actor, id: string): Promise<ProjectEntry> {
  const row = await db
    .selectFrom('projects')
    .innerJoin('users', 'users.id', 'projects.owner_id')
    .leftJoin('teams', 'teams.id', 'team_id')
    .select([
      'projects.id',
      'projects.name',
      'teams.name as team',
      'description',
      'rules',
      'due_days',
      'projects.created_at',
      'projects.owner_id',
      'email',
    ])
    .where('projects.id', '=', id)
    .executeTakeFirstOrThrow();
  const mayChange = await canChange(db, actor, id);
  return {
    ...projectOf(row),
    owner: nameOfUser(row),
    is_own: row.owner_id === actor.id,
    team: row.team,
    tier: await tierIn(db, actor, id),
    can_change: mayChange,
    can_triage: mayChange || isModerator(actor.role),
    is_empty: await isUnused(db, id),
    members: (await listMembers(db, id)).map(nameOfUser),
    authorizations: await listAuthorizations(db, id),
  };
}
