import { type Actor, nameOfUser } from '../../access/accounts/actor.js';
import { canChange } from '../../access/projects/access.js';
import { listAuthorizations } from '../../access/projects/authorizations.js';
import { listMembers } from '../../access/projects/members.js';
import { projectOf } from '../../access/projects/projects.js';
import { tierIn } from '../../access/projects/team-seats.js';
import type { Database } from '../../platform/store/sql.js';
import { IN_INVENTORY } from '../../results/findings/inventory.js';
import { isModerator } from '../../shared/catalogue/roles.js';
import type { ProjectEntry } from '../../shared/contracts/api/index.js';

/** A project as this caller sees it. */
export async function describeProject(db: Database, actor: Actor, id: string): Promise<ProjectEntry> {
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

/** Whether a project has neither findings nor scans. */
async function isUnused(db: Database, id: string): Promise<boolean> {
  const scans = db
    .selectFrom('scans')
    .select('id')
    .where('project_id', '=', id)
    .where('deleted_at', 'is', null)
    .where((eb) => eb.or([eb('kind', '<>', 'import'), eb('in_inventory', '=', 1)]));
  const findings = db.selectFrom('findings').select('id').where('project_id', '=', id).where(IN_INVENTORY);
  return !(await scans.limit(1).executeTakeFirst()) && !(await findings.limit(1).executeTakeFirst());
}
