import { isListingFormat } from '../../core/catalogue/formats.js';
import type { Finding, Verdict } from '../../core/contracts/finding.js';
import { verdictSchema, wasSeen } from '../../core/contracts/finding.js';
import { expireAcceptances } from '../../core/findings/acceptances.js';
import { findingsOfScan } from '../../core/findings/of-scan.js';
import { getFindings, listFindings, projectNameOf } from '../../core/findings/queries.js';
import { spaced, VERDICT_COLUMNS } from '../../core/formats/export/finding-rows.js';
import { getProject } from '../../core/projects/projects.js';
import { createScan } from '../../core/scans/lifecycle.js';
import { getScan } from '../../core/scans/queries.js';
import { buildRetestReport, planRetests } from '../../core/scans/retest.js';
import { runScan } from '../../core/scans/run-scan.js';
import type { Database } from '../../core/store/sql.js';
import { withStore } from '../../core/store/store.js';
import { ParapetError } from '../../core/support/errors.js';
import { listSome, plural } from '../../core/support/text.js';
import { chooseFindings, chooseScan } from '../choose.js';
import { loadLayers, mergeLayers } from '../config/layers.js';
import { freshCredentials } from '../credentials.js';
import { EXIT } from '../exit.js';
import { interruptible } from '../interrupt.js';
import { printListing } from '../listing.js';
import { planLog, writeLog } from '../log-file.js';
import { type Flags, textOf } from '../options.js';
import { deliver, planOutput } from '../output.js';
import { tell } from '../terminal.js';

export async function retest(given: string[], flags: Flags): Promise<number> {
  if ([given.length > 0, flags.scan, flags.all].filter(Boolean).length !== 1) {
    throw new ParapetError('Say what to retest in one way: findings by their ids, --scan ID or --all.');
  }
  const layers = await loadLayers(flags);
  const settings = mergeLayers(layers);
  const [output, log] = [planOutput(flags, settings), planLog(flags)];
  const credentials = await freshCredentials(flags, layers);

  return withStore(async (store) => {
    const { db } = store;
    const { project, findings } = await choose(db, given, flags, settings.project);
    const plans = await planRetests(
      store,
      findings.map(({ id }) => id),
      credentials,
    );

    const scanIds: string[] = [];
    const isInterrupted = await interruptible(async (signal) => {
      for (const plan of plans) {
        if (!signal.aborted)
          tell(`Retesting ${plural(plan.retests?.length ?? 0, 'finding')} on ${listSome(plan.targets, 3)}`);
        const id = await createScan(store, plan);
        scanIds.push(id);
        for await (const event of runScan(store, id, signal))
          if (event.type === 'notice') tell(event.message);
      }
      return signal.aborted;
    });

    const report = await buildRetestReport(db, (await getProject(db, project)).id, findings, scanIds);
    const isListing = isListingFormat(output.format);
    const items = report.findings.map((finding) => ({ verdict: finding.retest?.verdict, ...finding }));
    if (isListing)
      await printListing(
        { items, columns: VERDICT_COLUMNS, whenEmpty: 'No finding needs a retest.' },
        { format: output.format },
      );
    await deliver(db, report, output, isListing);
    await writeLog(db, scanIds, log);

    const countOf = (verdict: Verdict): number => items.filter((item) => item.verdict === verdict).length;
    if (items.length > 0)
      tell(verdictSchema.options.map((verdict) => `${countOf(verdict)} ${spaced(verdict)}`).join(', '));
    if (isInterrupted) return EXIT.interrupted;
    if (countOf('still_there') > 0) return EXIT.threshold;
    return countOf('cannot_tell') > 0 ? EXIT.incomplete : EXIT.done;
  });
}

async function choose(
  db: Database,
  given: readonly string[],
  flags: Flags,
  inView: string | undefined,
): Promise<{ project: string | undefined; findings: Finding[] }> {
  const scanText = textOf(flags.scan);
  if (scanText !== undefined) {
    const scan = await getScan(db, await chooseScan(db, scanText, flags));
    const findings = (await findingsOfScan(db, scan)).filter(
      (finding) => finding.status !== 'false_positive' && wasSeen(finding),
    );
    return { project: scan.project, findings };
  }
  if (flags.all)
    return {
      project: inView,
      findings: await listFindings(db, await getProject(db, inView), { unsettled: true }),
    };

  const ids = await chooseFindings(db, given, flags);
  await expireAcceptances(db);
  const projects = new Set<string>();
  for (const id of ids) projects.add(await projectNameOf(db, id));
  if (projects.size > 1)
    throw new ParapetError('These findings belong to different projects. Retest one project at a time.');
  return { project: [...projects][0], findings: await getFindings(db, ids) };
}
