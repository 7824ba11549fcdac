import { enqueueJob } from '../../platform/jobs/timetable.js';
import type { Database } from '../../platform/store/sql.js';

/** Call it when evidence changes. No job is queued for a project that has not set up compliance. */
export async function reassessSoon(db: Database, projectId: string): Promise<void> {
  const isActive = await db
    .selectFrom('compliance_settings')
    .select('project_id')
    .where('project_id', '=', projectId)
    .executeTakeFirst();
  if (isActive) await enqueueJob(db, 'compliance', projectId);
}
