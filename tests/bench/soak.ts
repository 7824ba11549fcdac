import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import { file } from '../labs/daemons.js';
import { links, site, wordPaths } from '../labs/servers.js';
import { manyFlaws, nucleiLines } from '../labs/tool-reports.js';
import { addRatio, medianOf } from './table.js';
import { timedServer } from './timing.js';

const MINUTES = 10;
const PAGES = [
  '/findings',
  '/findings?severity=high',
  '/findings?search=flaw',
  '/dashboard/stats',
  '/assets',
  '/scans',
];

function residentMegabytes(pid: number): number {
  return (Number(/^VmRSS:\s+(\d+)/m.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))![1]) * 1024) / 1e6;
}

/** The server's memory while pages are read, and scans are started, watched and reported, all the time. */
export async function benchSoak(): Promise<void> {
  const { api, cli, get, remote, pid } = await timedServer();
  for (const kind of ['scan', 'api_call'])
    assert.equal((await cli.run(['config', 'set', `limit_${kind}`, 100_000])).exitCode, 0);
  assert.equal((await remote('import', file('results.jsonl', nucleiLines(manyFlaws(5000))))).exitCode, 0);
  const { origin } = await site({ '/': links(...wordPaths(30)), '*': '<p>A page</p>' });

  const startedAt = performance.now();
  const minute = () => Math.floor((performance.now() - startedAt) / 60_000);
  async function repeat(pauseMs: number, work: (round: number) => Promise<unknown>): Promise<number> {
    let round = 0;
    for (; minute() < MINUTES; await delay(pauseMs)) await work(round++);
    return round;
  }
  const samples: number[][] = Array.from({ length: MINUTES }, () => []);
  const [requests, scans] = await Promise.all([
    repeat(25, (round) => get(`/api/v1${PAGES[round % PAGES.length]}`)),
    repeat(5000, async () => {
      const { id } = await api.call('startScan', { targets: [origin], steps: ['web_crawl'], browser: false });
      for await (const _ of await api.call('watchScan', { id }));
      assert.equal((await api.call('getResults', { id })).scan.status, 'completed');
    }),
    repeat(1000, async () => samples[minute()]?.push(residentMegabytes(pid))),
  ]);
  const what = `The server in minute ${MINUTES}, after ${requests} requests and ${scans} scans`;
  addRatio(
    { what, ours: medianOf(samples.at(-1)!), peer: 'Minute 3', theirs: medianOf(samples[2]!), goal: 1.1 },
    'MB',
  );
}
