import assert from 'node:assert/strict';
import { newId } from '../../src/core/shared/support/text.js';
import { postgres } from '../labs/daemons.js';
import { links, type Site, site, wordPaths } from '../labs/servers.js';
import { workerProcess } from '../support/fleet.js';
import { installation, serverProcess } from '../support/server.js';
import type { Ratio } from './timing.js';

const DELAY_MS = 1000;

function slowSites(count: number, pages: number): Promise<Site[]> {
  const made = Array.from({ length: count }, (_, index) =>
    site({ '/': links(...wordPaths(pages)), '*': 'A page' }, { host: `127.0.0.${index + 2}` }),
  );
  return Promise.all(made.map(async (lab) => Object.assign(await lab, { delayMs: DELAY_MS })));
}

/** From the first request to the end of the last scan, with one worker of one slot and then with four. */
export async function workerRatios(): Promise<Ratio[]> {
  const url = (await postgres()).url();
  const base = await installation({ databaseUrl: url, settings: { max_queued_scans: 100 } });
  const server = await serverProcess(base.home, ['--port', 0, '--no-scans'], { PARAPET_DATABASE_URL: url });
  const admin = await base.admit(server.url, { role: 'admin', tier: 'Enterprise' });
  const originsOf = (labs: Site[]) => labs.map(({ origin }) => origin);
  const cases = {
    'Four workers, 8 scans of one host': originsOf(await slowSites(8, 72)).map((origin) => [origin]),
    'Four workers, one scan of 32 hosts': [originsOf(await slowSites(32, 200))],
  };

  async function time(scans: string[][]): Promise<{ milliseconds: number; urls: number }> {
    const { id: project } = await admin.call('createProject', { name: newId() });
    const startedAt = performance.now();
    const started = await Promise.all(
      scans.map((targets) => admin.call('startScan', { project, targets, steps: ['web_crawl'] })),
    );
    for (const { id } of started) for await (const _ of await admin.call('watchScan', { id }));
    const milliseconds = performance.now() - startedAt;
    const reports = await Promise.all(started.map(({ id }) => admin.call('getResults', { id })));
    assert.ok(reports.every(({ scan }) => scan.status === 'completed'));
    return { milliseconds, urls: reports.flatMap(({ urls }) => urls).length };
  }

  const rounds = [];
  for (const more of [1, 3]) {
    for (let count = 0; count < more; count++) await workerProcess(base, url, ['--slots', 1]);
    const times = [];
    for (const scans of Object.values(cases)) times.push(await time(scans));
    rounds.push(times);
  }
  const [one, four] = rounds;
  return Object.keys(cases).map((what, index) => {
    assert.equal(four![index]!.urls, one![index]!.urls);
    return {
      what,
      ours: four![index]!.milliseconds,
      peer: 'One worker',
      theirs: one![index]!.milliseconds,
      goal: 0.333,
    };
  });
}
