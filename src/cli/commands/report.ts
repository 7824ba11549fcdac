import type { Report } from '../../core/contracts/report.js';
import { amended } from '../../core/projects/engagement.js';
import { isUnused } from '../../core/projects/projects.js';
import { buildProjectReport } from '../../core/scans/project-report.js';
import { listScans } from '../../core/scans/queries.js';
import { buildReport } from '../../core/scans/report.js';
import type { Database } from '../../core/store/sql.js';
import { withStore } from '../../core/store/store.js';
import { ParapetError } from '../../core/support/errors.js';
import { chooseScan, NO_SCANS, projectInView, projectsInView } from '../choose.js';
import { loadSettings } from '../config/layers.js';
import { engagementIn } from '../engagement.js';
import { EXIT, exitCodeOf } from '../exit.js';
import { planLog, writeLog } from '../log-file.js';
import type { Flags } from '../options.js';
import { planOutput } from '../output.js';
import { deliverJudged, loadPolicy } from '../verdict.js';

export function report([given]: string[], flags: Flags): Promise<number> {
  return print(flags, async (db, name) => {
    if (given !== undefined) return buildReport(db, await chooseScan(db, given, flags));
    const project = await projectInView(db, name);
    if (await isUnused(db, project.id)) throw new ParapetError(NO_SCANS);
    return buildProjectReport(db, project, flags.all === true);
  });
}

export function showScan([given]: string[], flags: Flags): Promise<number> {
  return print(flags, async (db, name) => {
    const latest = async () => listScans(db, { projectIds: await projectsInView(db, name), limit: 1 });
    const scanId = given === undefined ? (await latest())[0]?.id : await chooseScan(db, given, flags);
    if (!scanId) throw new ParapetError(NO_SCANS);
    return buildReport(db, scanId);
  });
}

async function print(
  flags: Flags,
  build: (db: Database, project: string | undefined) => Promise<Report>,
): Promise<number> {
  const settings = await loadSettings(flags);
  const [output, log] = [planOutput(flags, settings), planLog(flags)];
  const policy = await loadPolicy(settings);
  const details = await engagementIn(flags);

  return withStore(async ({ db }) => {
    const stored = await build(db, settings.project);
    const judged = await deliverJudged(
      db,
      { ...stored, engagement: amended(stored.engagement, details) },
      policy,
      output,
    );
    if (log !== undefined) await writeLog(db, await scansBehind(db, stored), log);
    // Printing a report is no gate, unless this very command was asked to be one.
    return flags.failOn === undefined ? EXIT.done : exitCodeOf(judged);
  });
}

/** A project's log tells of all that was ever sent for it, oldest first. */
async function scansBehind(db: Database, { scan }: Report): Promise<string[]> {
  if (scan.kind !== 'project') return [scan.id];
  return (await listScans(db, { projectIds: [scan.id] })).map(({ id }) => id).reverse();
}
