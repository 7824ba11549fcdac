import type { Api } from '../../core/api/context.js';
import { formatCounts } from '../../core/results/formats/export/summary/index.js';
import type { ImportFile } from '../../core/results/imports/read-file.js';
import { IMPORT_TOOLS } from '../../core/shared/catalogue/formats.js';
import { formatNumber } from '../../core/shared/catalogue/units.js';
import type { InputOf, ResponseOf } from '../../core/shared/contracts/api/index.js';
import { findingChangeSchema } from '../../core/shared/contracts/finding.js';
import { listSome, plural, printable } from '../../core/shared/support/text.js';
import { loadSettings } from '../config/layers.js';
import { ImportMeter } from '../output/import-meter.js';
import { planOutput } from '../output/output.js';
import { deliverJudged, loadPolicy } from '../scanning/verdict.js';
import { EXIT, exitCodeOf, Interrupted } from '../support/exit.js';
import { interruptible } from '../support/interrupt.js';
import type { Flags } from '../support/options.js';
import { nameOfInput } from '../support/read-input.js';
import { print, tell } from '../support/terminal.js';
import { fileAt } from '../support/upload.js';
import { withWorkspace } from '../workspace/open.js';

type Imported = ResponseOf<'importResults'>;

export async function importResults(paths: string[], flags: Flags): Promise<number> {
  const settings = await loadSettings(flags);
  const output = planOutput(flags, settings);
  const policy = await loadPolicy(settings);
  const files = await Promise.all([...new Set(paths)].map(fileAt));
  const complete = flags.complete === true;

  return withWorkspace(settings, async (api) => {
    const imported = await importWithProgress(api, files, {
      project: settings.project,
      complete,
      input_format: IMPORT_TOOLS.find((tool) => tool === flags.inputFormat),
    });
    tell(...imported.notices);
    const isSummary = output.format === 'table';
    if (isSummary) await print(summaryOf(imported));
    // An incomplete import fails only with --complete or --fail-on, which rely on whole files.
    const isGate = complete || policy.failOn !== undefined;
    if (isSummary && output.files.length === 0 && !policy.failOn)
      return isGate ? exitCodeOf({ scan: imported.scan, gate: null }) : EXIT.done;

    const report = { ...(await api.call('getResults', { id: imported.scan.id })), import: imported.summary };
    const judged = await deliverJudged(api, report, policy, output, isSummary);
    return isGate ? exitCodeOf(judged) : EXIT.done;
  });
}

function importWithProgress(
  api: Api,
  files: readonly ImportFile[],
  request: InputOf<'importResults'>,
): Promise<Imported> {
  const meter = new ImportMeter();
  return interruptible(async (signal) => {
    try {
      return await api
        .call('importResults', request, {
          files,
          signal,
          onProgress: (progress) => meter.show(progress),
          onWait: () => tell('Waiting for another import of this project to end.'),
        })
        .finally(() => meter.close());
    } catch (error) {
      if (!signal.aborted) throw error;
      tell('Interrupted. Nothing was changed.');
      throw new Interrupted();
    } finally {
      // A writer that goes on, or has stalled, must not keep this process alive.
      if (files.some(({ name }) => name === nameOfInput('-'))) process.stdin.destroy();
    }
  });
}

function summaryOf({ scan, summary, changes, open_ports }: Imported): string {
  const count = (number: number, what: string): string => plural(number, what, what);
  const changed = findingChangeSchema.options.flatMap((change) => {
    const number = changes[change];
    return number ? [count(number, change.replace('_', ' '))] : [];
  });
  const outcomes = (['new', 'merged', 'skipped'] as const).map((outcome) => count(summary[outcome], outcome));
  const facts = {
    Records: `${plural(summary.records, 'record')} of ${summary.format}: ${outcomes.join(', ')}`,
    Findings: changed.join(', ') || 'none',
    Severity: formatCounts(scan.finding_counts),
    Incomplete: scan.reason,
    'Open ports': open_ports > 0 ? formatNumber(open_ports) : '',
  };
  const lines = [
    `Import ${scan.id} of ${listSome(scan.targets, 3)}, into project ${scan.project}`,
    ...Object.entries(facts).flatMap(([label, fact]) => (fact ? [`  ${label.padEnd(12)}${fact}`] : [])),
    `See them with: parapet report ${scan.id}`,
  ];
  return lines.map((line) => `${printable(line)}\n`).join('');
}
