import { listAuthorizations } from '../../access/projects/authorizations.js';
import { testingHours } from '../../access/projects/hours.js';
import { jobActorOf } from '../../access/projects/job-actor.js';
import { getProjectById } from '../../access/projects/projects.js';
import type { JobHandler } from '../../platform/jobs/job.js';
import type { MonitorRow } from '../../platform/store/monitoring-tables.js';
import { type Database, now } from '../../platform/store/sql.js';
import { MONITORING } from '../../shared/contracts/api/monitoring.js';
import type { Project } from '../../shared/contracts/project.js';
import { sleep } from '../../shared/support/abort.js';
import { groupBy } from '../../shared/support/group.js';
import { checkServices } from './check.js';
import { monitorGate } from './monitor-gate.js';
import { type Checked, recordChecks } from './record.js';
import { paused, transitionOf } from './transition.js';
import { type Watchable, watchedOf } from './watched.js';

const BATCH = 200;
/** The gap between the starts of two checks. Started together, they would distort one another's timings. */
const SPACING_MS = 5;

type DueMonitor = MonitorRow & Omit<Watchable, 'services'> & { known: Watchable['services'] };

/** Checks one batch of a project's monitors that are due. */
export const monitorsJob: JobHandler = async ({ store: { db }, signal }, projectId) => {
  const monitors = db.selectFrom('monitors').where('monitors.project_id', '=', projectId).orderBy('due_at');
  const due = await monitors
    .innerJoin('assets', 'assets.id', 'asset_id')
    .selectAll('monitors')
    .select(['target', 'host', 'ip', 'assets.services as known'])
    .where('due_at', '<=', now())
    .limit(BATCH)
    .execute();
  if (due.length > 0) {
    const project = await getProjectById(db, projectId);
    const groups = [...groupBy(due, ({ enabled_by }) => enabled_by)];
    const checked = await Promise.all(groups.map(([user, own]) => checkFor(db, project, user, own, signal)));
    signal.throwIfAborted();
    await recordChecks(db, checked.flat());
  }
  return (await monitors.select('due_at').limit(1).executeTakeFirst())?.due_at ?? null;
};

async function checkFor(
  db: Database,
  project: Project,
  userId: string | null,
  monitors: readonly DueMonitor[],
  signal: AbortSignal,
): Promise<Checked[]> {
  const time = Date.now();
  const pause = (monitor: MonitorRow, reason: string): Checked => ({
    monitor,
    ...paused(monitor, reason, time),
  });
  const pauseAll = (reason: string): Checked[] => monitors.map((monitor) => pause(monitor, reason));

  const user = await jobActorOf(db, userId, project.id, MONITORING.startMonitoring.tier);
  if (typeof user === 'string') return pauseAll(user);
  if (project.rules.worker)
    return pauseAll(
      "The project's network is that of a worker, and monitors run on the server. Use a connector",
    );
  if (!testingHours(project.rules)(new Date(time)))
    return pauseAll("It is outside the project's testing hours");

  const subjects = monitors.map((monitor) => ({
    monitor,
    watched: watchedOf({ ...monitor, services: monitor.known }, monitor.ports),
  }));
  const watched = subjects.flatMap(({ watched }) => (typeof watched === 'string' ? [] : [watched]));
  const authorized = (await listAuthorizations(db, project.id)).map(({ subject }) => subject);
  const gate = await monitorGate(db, { project, user, watched, authorized }, signal);
  try {
    return await Promise.all(
      subjects.map(async ({ monitor, watched }, index) => {
        if (typeof watched === 'string') return pause(monitor, watched);
        await sleep(index * SPACING_MS, signal);
        return { monitor, ...transitionOf(monitor, await checkServices(gate, watched, signal), time) };
      }),
    );
  } finally {
    await gate.close();
  }
}
