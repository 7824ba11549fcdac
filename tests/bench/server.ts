import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { wordPaths } from '../labs/servers.js';
import { manyFlaws, nucleiLines } from '../labs/tool-reports.js';
import { BIN } from '../support/cli.js';
import { atEnd, scratchFolder, waitFor } from '../support/resources.js';
import { p95, type Ratio, timedServer } from './timing.js';

const PAGE = '/api/v1/findings';
const FILTERED_PAGE = `${PAGE}?status=open&severity=low&page=3`;
const STATISTICS = '/api/v1/dashboard/stats';
const ROUNDS = 500;

function resultsFile(count: number, domain: string): string {
  const path = join(scratchFolder(), 'results.jsonl');
  writeFileSync(path, nucleiLines(manyFlaws(count)).replaceAll('example.test', domain));
  return path;
}

/** A server whose default project holds so many findings, and a command line that is its client. */
async function serverWith(count: number) {
  const { remote, get } = await timedServer();
  assert.equal((await remote('import', resultsFile(count, 'first.test'))).exitCode, 0);
  assert.equal((await get(PAGE)).response.total, count);
  assert.equal((await get(FILTERED_PAGE)).response.findings.length, 50);
  return { remote, get };
}

export async function serverRatios(): Promise<Ratio[]> {
  const [few, many] = [await serverWith(10_000), await serverWith(100_000)];
  const both = (path: string) => [() => many.get(path), () => few.get(path)];
  const requests = [...both(PAGE), ...both(FILTERED_PAGE), () => many.get(STATISTICS)];
  await p95(requests, (round) => round < 100);
  const idle = await p95(requests, (round) => round < ROUNDS);
  const [page = 0, fewPage = 0, filtered = 0, fewFiltered = 0, statistics = 0] = idle;
  const [searched = 0, fewSearched = 0] = await p95(both(`${PAGE}?search=kind+7`), (round) => round < 100);
  const ratios: Ratio[] = [
    { what: 'A page of findings at 100,000', ours: page, peer: '10,000', theirs: fewPage, goal: 2 },
    {
      what: 'The same, by status and severity',
      ours: filtered,
      peer: '10,000',
      theirs: fewFiltered,
      goal: 2,
    },
    { what: 'The same, by a search of the text', ours: searched, peer: '10,000', theirs: fewSearched },
    { what: 'The statistics at 100,000', ours: statistics, peer: 'the page', theirs: page, goal: 5 },
  ];

  async function during(what: string, work: Promise<{ exitCode?: number; stderr: string }>): Promise<void> {
    let isOver = false;
    const outcome = work.finally(() => {
      isOver = true;
    });
    const [busyPage, busyStatistics] = await p95(
      [() => many.get(PAGE), () => many.get(STATISTICS)],
      () => !isOver,
    );
    assert.equal((await outcome).exitCode, 0, (await outcome).stderr);
    ratios.push(
      { what: `The page during ${what}`, ours: busyPage!, peer: 'idle', theirs: page, goal: 3 },
      {
        what: `The statistics during ${what}`,
        ours: busyStatistics!,
        peer: 'idle',
        theirs: statistics,
        goal: 3,
      },
    );
  }

  // The target has a process of its own, so that serving it does not hold up the requests that are timed.
  const target = execa(process.execPath, [BIN, 'demo', '--serve'], { reject: false });
  atEnd(() => Promise.all([target.kill(), target]));
  let printed = '';
  target.stdout.on('data', (chunk) => {
    printed += chunk;
  });
  const origin = await waitFor('the practice site', () => /^http:\S+/.exec(printed)?.[0]);
  const wordlist = join(scratchFolder(), 'words');
  writeFileSync(wordlist, wordPaths(50_000).join('\n'));
  await during('a scan', many.remote('scan', origin, '--no-browser', '--wordlist', wordlist));
  await during('an import of 100,000', many.remote('import', resultsFile(100_000, 'second.test')));
  assert.ok((await many.get(PAGE)).response.total > 200_000);
  return ratios;
}
