import assert from 'node:assert/strict';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { manyFlaws, nessusCsv, nessusXml, nucleiLines, sarif, sarifResult } from '../labs/tool-reports.js';
import { Cli } from '../support/cli.js';
import { scratchFolder } from '../support/resources.js';

const [FEW, MANY] = [10_000, 100_000];

/** One for each way of reading a file. */
export const WRITERS: Record<string, (count: number) => string> = {
  'Nessus XML': (count) => nessusXml(manyFlaws(count)),
  'Nessus CSV': (count) => nessusCsv(manyFlaws(count)),
  nuclei: (count) => nucleiLines(manyFlaws(count)),
  SARIF: (count) =>
    sarif(
      Array.from({ length: count }, (_, index) => sarifResult('sql', `src/${index % 2000}.js`, index + 1)),
    ),
};

export interface ImportContest {
  format: string;
  runs: number;
  goal: number;
  /** Imports 100,000 findings into an empty project, and writes them out as JSON. */
  ours(): Promise<void>;
  /** The same with 10,000. */
  theirs(): Promise<void>;
  peakMegabytes(): number;
}

export function* importContests(): Generator<ImportContest> {
  for (const [format, write] of Object.entries(WRITERS)) {
    const folder = scratchFolder();
    for (const count of [FEW, MANY]) writeFileSync(join(folder, String(count)), write(count));
    let peak = 0;
    const run = async (count: number): Promise<void> => {
      const cli = new Cli();
      const file = join(folder, String(count));
      const { stdout, megabytes } = await cli.runMeasured([
        'import',
        file,
        '-o',
        join(cli.cwd, 'report.json'),
      ]);
      assert.match(stdout, new RegExp(`Findings +${count.toLocaleString('en-US')} new$`, 'm'));
      peak = Math.max(peak, megabytes);
      for (const used of [cli.home, cli.cwd]) rmSync(used, { recursive: true });
    };
    yield {
      format,
      runs: 1,
      goal: 12,
      ours: () => run(MANY),
      theirs: () => run(FEW),
      peakMegabytes: () => peak,
    };
  }
}
