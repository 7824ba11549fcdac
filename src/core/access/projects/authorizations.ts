import { type Database, inChunks, now, storable } from '../../platform/store/sql.js';
import type { Authorization } from '../../shared/contracts/project.js';

export function listAuthorizations(db: Database, projectId: string): Promise<Authorization[]> {
  return db
    .selectFrom('authorizations')
    .select(['subject', 'confirmed_by', 'confirmed_at'])
    .where('project_id', '=', projectId)
    .orderBy('confirmed_at')
    .execute();
}

/** Keeps the first confirmation of each subject. */
export async function recordAuthorizations(
  db: Database,
  projectId: string,
  subjects: readonly string[],
  confirmedBy: string,
): Promise<void> {
  const confirmation = { project_id: projectId, confirmed_by: storable(confirmedBy), confirmed_at: now() };
  await inChunks(subjects, (chunk) =>
    db
      .insertInto('authorizations')
      .values(chunk.map((subject) => ({ ...confirmation, subject })))
      .onConflict((conflict) => conflict.doNothing())
      .execute(),
  );
}
