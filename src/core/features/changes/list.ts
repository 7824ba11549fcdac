import type { Actor } from '../../access/accounts/actor.js';
import { isMember } from '../../access/projects/access.js';
import { seatOf } from '../../access/projects/team-seats.js';
import { changesSince, type LoggedChange, SETTLE_MS } from '../../platform/store/changes/change-log.js';
import { ADMINS, EVERYONE } from '../../platform/store/changes/topics.js';
import { clockMs } from '../../platform/store/clock.js';
import { type Database, keyOf, now } from '../../platform/store/sql.js';
import { isModerator } from '../../shared/catalogue/roles.js';
import { type Change, type ChangeList, PROJECT_TOPICS, type Topic } from '../../shared/contracts/changes.js';

export interface Standing {
  hears(change: LoggedChange): boolean;
  /** Changes with the user's role, tier, team and projects. */
  digest: string;
}

export async function standingOf(db: Database, { id, role, tier }: Actor): Promise<Standing> {
  const projects = db
    .selectFrom('projects')
    .select('id')
    .where(isMember({ id }, 'projects.id'))
    .orderBy('id');
  const projectIds = (await projects.execute()).map((project) => project.id);
  const member = db.selectFrom('team_members').select('team_id').where('user_id', '=', id);
  const teamId = (await member.executeTakeFirst())?.team_id ?? null;
  const seat = teamId === null ? undefined : await seatOf(db, id);
  const audiences = new Set([EVERYONE, id, teamId, role === 'admin' && ADMINS, ...projectIds]);
  return {
    hears: ({ topic, audience }) => audiences.has(audience) || (isModerator(role) && isOfProject(topic)),
    digest: keyOf(role, tier, teamId, seat?.role ?? null, seat?.tier ?? null, ...projectIds),
  };
}

/**
 * A cursor is a time and a standing. So it holds on any server and for any length of time, and reveals nothing of
 * what others do.
 */
export function cursorOf({ digest }: Standing, time = clockMs()): string {
  return `${time}.${digest}`;
}

export async function listChanges(
  db: Database,
  standing: Standing,
  after = cursorOf(standing),
): Promise<ChangeList> {
  const time = clockMs();
  const [given, digest] = after.split('.');
  // The clock may have been set back.
  const since = Math.min(Number(given), time);
  const changes = (await changesSince(db, since))
    .filter(standing.hears)
    .map(
      ({ topic, audience, at }): Change => ({ topic, project_id: isOfProject(topic) ? audience : null, at }),
    );
  if (digest !== standing.digest) changes.push({ topic: 'access', project_id: null, at: now() });
  return { changes, cursor: cursorOf(standing, Math.max(since, time - SETTLE_MS)) };
}

function isOfProject(topic: Topic): boolean {
  return PROJECT_TOPICS.some((each) => each === topic);
}
