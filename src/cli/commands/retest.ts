import { spaced, VERDICT_COLUMNS } from '../../core/results/formats/export/common/finding-rows.js';
import { isListingFormat } from '../../core/shared/catalogue/formats.js';
import type { Verdict } from '../../core/shared/contracts/finding.js';
import { verdictSchema } from '../../core/shared/contracts/finding.js';
import { listSome, plural } from '../../core/shared/support/text.js';
import { loadLayers, mergeLayers } from '../config/layers.js';
import { printListing } from '../output/listing.js';
import { deliver, planOutput } from '../output/output.js';
import { freshCredentials } from '../scanning/credentials.js';
import { planLog, writeLog } from '../scanning/log-file.js';
import { EXIT } from '../support/exit.js';
import { interruptible } from '../support/interrupt.js';
import { type Flags, textOf } from '../support/options.js';
import { tell } from '../support/terminal.js';
import { withWorkspace } from '../workspace/open.js';

export async function retest(given: string[], flags: Flags): Promise<number> {
  const layers = await loadLayers(flags);
  const settings = mergeLayers(layers);
  const [output, log] = [planOutput(flags, settings), planLog(flags)];
  const credentials = await freshCredentials(flags, layers);

  const wish = {
    findings: given.length > 0 ? given : undefined,
    scan: textOf(flags.scan),
    all: flags.all === true,
    // An id is unique across projects, so only the flag itself narrows the search for one.
    project: flags.all ? settings.project : flags.project,
    credentials,
  };

  return withWorkspace(settings, async (workspace) => {
    const { project_id: project, findings, scans } = await workspace.call('startRetest', wish);
    const isInterrupted = await interruptible(async (signal) => {
      for (const { id, retests, targets } of scans) {
        if (!signal.aborted) tell(`Retesting ${plural(retests, 'finding')} on ${listSome(targets, 3)}`);
        for await (const event of workspace.run(id, signal)) if (event.type === 'notice') tell(event.message);
      }
      return signal.aborted;
    });

    const scanIds = scans.map(({ id }) => id);
    const report = await workspace.call('getRetestReport', { project, findings, scans: scanIds });
    const isListing = isListingFormat(output.format);
    const items = report.findings.map((finding) => ({ verdict: finding.retest?.verdict, ...finding }));
    if (isListing)
      await printListing(
        { format: output.format },
        { items, columns: VERDICT_COLUMNS, whenEmpty: 'No finding needs a retest.' },
      );
    await deliver(workspace, report, output, isListing);
    await writeLog(workspace, scanIds, log);

    const countOf = (verdict: Verdict): number => items.filter((item) => item.verdict === verdict).length;
    if (items.length > 0)
      tell(verdictSchema.options.map((verdict) => `${countOf(verdict)} ${spaced(verdict)}`).join(', '));
    if (isInterrupted) return EXIT.interrupted;
    if (countOf('still_there') > 0) return EXIT.threshold;
    return countOf('cannot_tell') > 0 ? EXIT.incomplete : EXIT.done;
  });
}
