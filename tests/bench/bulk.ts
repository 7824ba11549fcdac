import assert from 'node:assert/strict';
import { createReadStream, readFileSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { execa } from 'execa';
import { file } from '../labs/daemons.js';
import { manyFlaws, nucleiLines, openvasXml } from '../labs/tool-reports.js';
import { Cli } from '../support/cli.js';
import { stopEverything } from '../support/resources.js';
import { WRITERS } from './import.js';
import { addLimit, addRatio, addRow, chooser } from './table.js';
import { timedServer } from './timing.js';

const MAX_MEGABYTES = 400;
const CASES = [
  ...Object.entries(WRITERS).map(([format, write]) => ({ format, write, count: 100_000 })),
  { format: 'OpenVAS', write: (count: number) => openvasXml(manyFlaws(count)), count: 60_000 },
];

async function secondsOf(work: () => Promise<unknown>): Promise<number> {
  const startedAt = performance.now();
  await work();
  return (performance.now() - startedAt) / 1000;
}

/** The peak resident memory of a server's largest process. */
function peakOf(pid: number | string): number {
  const own = Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))![1]);
  const children = readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').split(' ').filter(Boolean);
  return Math.max((own * 1024) / 1e6, ...children.map(peakOf));
}

/** @param baseline The folder of an earlier version, built. */
async function benchAgainst(baseline: string): Promise<void> {
  for (const { format, write, count } of CASES) {
    const [ours, theirs] = [new Cli(), new Cli()];
    const args = ['import', file('results', write(count)), '-o', 'report.json'];
    const options = { cwd: theirs.cwd, env: { PARAPET_HOME: theirs.home } };
    const before = await secondsOf(() =>
      execa(process.execPath, [resolve(baseline, 'bin/parapet.js'), ...args], options),
    );
    const now = await secondsOf(async () => assert.equal((await ours.run(args)).exitCode, 0));
    const what = `Import of ${count.toLocaleString('en-US')} findings, ${format}`;
    addRatio({ what, ours: now, peer: 'baseline', theirs: before, goal: 0.5 }, 's');
    await stopEverything();
  }
}

/** The library imports through its client, and so through a server. */
async function benchWays(): Promise<void> {
  const path = file('results.jsonl', nucleiLines(manyFlaws(100_000)));
  const theirs = await secondsOf(async () =>
    assert.equal((await new Cli().run(['import', path])).exitCode, 0),
  );
  for (const way of ['server', 'library']) {
    const { api, remote, pid } = await timedServer();
    const ours = await secondsOf(() =>
      way === 'server'
        ? remote('import', path)
        : api.call(
            'importResults',
            {},
            { files: [{ name: 'results.jsonl', bytes: createReadStream(path) }] },
          ),
    );
    assert.equal((await api.call('listFindings', {})).total, 100_000);
    addRatio({ what: `Import of 100,000 through the ${way}`, ours, peer: 'command line', theirs }, 's');
    addLimit('  Peak memory', peakOf(pid), MAX_MEGABYTES, ' MB');
  }
}

async function benchPdf(): Promise<void> {
  const flaws = manyFlaws(20_000);
  // Each then has an entry of its own, with its request and response.
  const different = flaws.map((flaw, index) => ({ ...flaw, title: `Flaw ${index}` }));
  for (const [what, findings] of [
    ['of 50 kinds', flaws],
    ['all different', different],
  ] as const) {
    const { api, cli, pid } = await timedServer();
    assert.equal((await cli.run(['import', file('results.jsonl', nucleiLines(findings))])).exitCode, 0);
    const path = join(cli.cwd, 'report.pdf');
    const ways = {
      'command line': async () => (await cli.runMeasured(['report', '-o', path])).megabytes,
      'library and server': async () => {
        await writeFile(path, (await api.call('downloadReport', { format: 'pdf' })).content);
        return peakOf(pid);
      },
    };
    for (const [way, write] of Object.entries(ways)) {
      await writeFile(path, '');
      let megabytes = 0;
      const seconds = await secondsOf(async () => {
        megabytes = await write();
      });
      const pages = Number(/\/Type \/Pages\s+\/Count (\d+)/.exec(readFileSync(path, 'latin1'))?.[1]);
      assert.ok(pages > 2000);
      addRow(
        `PDF of 20,000 findings, ${what}, ${way}`,
        `${pages} pages, ${seconds.toFixed(0)} s`,
        '',
        '',
        '',
      );
      addLimit('  Peak memory', megabytes, MAX_MEGABYTES, ' MB');
    }
    await stopEverything();
  }
}

export async function benchBulk(words: string[]): Promise<void> {
  const known = ['pdf', 'ways', 'baseline'];
  const rows = chooser(words, known)(known);
  if (rows.includes('pdf')) await benchPdf();
  if (rows.includes('ways')) await benchWays();
  if (!rows.includes('baseline')) return;
  if (process.env.BENCH_BASELINE) await benchAgainst(process.env.BENCH_BASELINE);
  else addRow('Imports against an earlier version', 'not run: set BENCH_BASELINE', '', '', '');
}
