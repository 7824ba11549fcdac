import { amended } from '../../core/access/projects/engagement.js';
import type { Api } from '../../core/api/context.js';
import type { Report } from '../../core/shared/contracts/report.js';
import { ParapetError } from '../../core/shared/support/errors.js';
import { loadSettings } from '../config/layers.js';
import { planOutput } from '../output/output.js';
import { engagementIn } from '../scanning/engagement.js';
import { planHar, writeHar } from '../scanning/har-file.js';
import { planLog, writeLog } from '../scanning/log-file.js';
import { deliverJudged, loadPolicy } from '../scanning/verdict.js';
import { EXIT, exitCodeOf } from '../support/exit.js';
import type { Flags } from '../support/options.js';
import { chooseScan, NO_SCANS, namedOrLatest, projectInView, scansInView } from '../workspace/choose.js';
import { withWorkspace } from '../workspace/open.js';

export function report([given]: string[], flags: Flags): Promise<number> {
  if (given === undefined && flags.har !== undefined)
    throw new ParapetError(
      'A HAR file is of one scan. Name it, or use "parapet scans show --har FILE" for the latest.',
    );
  return print(flags, async (api, name) => {
    if (given !== undefined) return api.call('getResults', { id: (await chooseScan(api, given, flags)).id });
    const project = await projectInView(api, name);
    if (project.is_empty) throw new ParapetError(NO_SCANS);
    return api.call('getProjectReport', { project: project.id, all: flags.all === true });
  });
}

export function showScan([given]: string[], flags: Flags): Promise<number> {
  return print(flags, async (api, name) => {
    const scan = await namedOrLatest(api, given, flags, name, {});
    if (!scan) throw new ParapetError(NO_SCANS);
    return api.call('getResults', { id: scan.id });
  });
}

async function print(
  flags: Flags,
  build: (api: Api, project: string | undefined) => Promise<Report>,
): Promise<number> {
  const settings = await loadSettings(flags);
  const [output, log] = [planOutput(flags, settings), planLog(flags)];
  const har = await planHar(flags);
  const policy = await loadPolicy(settings);
  const details = await engagementIn(flags);

  return withWorkspace(settings, async (api) => {
    const stored = await build(api, settings.project);
    const judged = await deliverJudged(
      api,
      { ...stored, engagement: await amended(stored.engagement, details) },
      policy,
      output,
    );
    if (log !== undefined) await writeLog(api, await scansBehind(api, stored), log);
    await writeHar(api, stored.scan.id, har);
    // Printing a report does not fail a build, unless this command itself was given the flag.
    return flags.failOn === undefined ? EXIT.done : exitCodeOf(judged);
  });
}

/** A project's log lists all traffic of its scans, oldest first. */
async function scansBehind(api: Api, { scan }: Report): Promise<string[]> {
  if (scan.kind !== 'project') return [scan.id];
  return (await scansInView(api, scan.id, { order: 'asc' })).map(({ id }) => id);
}
