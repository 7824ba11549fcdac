import assert from 'node:assert/strict';
import { file } from '../labs/daemons.js';
import { greeter } from '../labs/servers.js';
import { nucleiLines } from '../labs/tool-reports.js';
import { waitFor } from '../support/resources.js';
import { p95, type Ratio, timedServer } from './timing.js';

const ASSETS = '/api/v1/assets';
const MONITORED = 1000;
const INTERVAL_SECONDS = 10;

const addressOf = (index: number) => `127.1.${index >> 7}.${(index & 127) + 1}`;

/** Each asset has one finding, and one in four a tag. */
async function serverWith(count: number) {
  const server = await timedServer();
  const hosts = Array.from({ length: count }, (_, index) => addressOf(index));
  const csv = ['host,tags', ...hosts.map((host, index) => `${host},${index % 4 ? '' : 'prod'}`)].join('\n');
  assert.equal((await server.remote('assets', 'import', file('assets.csv', csv))).exitCode, 0);
  const results = nucleiLines(hosts.map((host, index) => ({ host, level: index % 5 })));
  assert.equal((await server.remote('import', file('results.jsonl', results))).exitCode, 0);
  assert.equal((await server.get(ASSETS)).response.total, count);
  return server;
}

export async function estateRatios(): Promise<Ratio[]> {
  const [small, large, watching] = [
    await serverWith(MONITORED),
    await serverWith(10_000),
    await serverWith(MONITORED),
  ];
  const ratios: Ratio[] = [];
  const lists = [
    ['10,000 assets, a page', '', 2],
    ['The same, by risk level', '?risk_level=high&page=2', 2],
    ['The same, by tag', '?tag=prod'],
    ['The same, by a search', '?search=1.7.'],
  ] as const;
  for (const [what, query, goal] of lists) {
    const [ours, theirs] = await p95(
      [() => large.get(ASSETS + query), () => small.get(ASSETS + query)],
      (round) => round < 500,
    );
    ratios.push({ what, ours: ours!, peer: '1,000', theirs: theirs!, goal });
  }

  // All of 127.0.0.0/8 is this namespace's own loopback.
  const lab = await greeter('', { host: '0.0.0.0' });
  const paths = { Assets: ASSETS, Findings: '/api/v1/findings', Statistics: '/api/v1/dashboard/stats' };
  const measure = (seconds: number) => {
    const until = performance.now() + seconds * 1000;
    return p95(
      Object.values(paths).map((path) => () => watching.get(path)),
      () => performance.now() < until,
    );
  };
  await measure(5);
  const idle = await measure(15);
  const { assets } = await watching.api.call('listAssets', { limit: MONITORED });
  await watching.api.call('startMonitoring', {
    assets: assets.map(({ id }) => id),
    ports: String(lab.port),
    interval: INTERVAL_SECONDS,
  });
  await waitFor('a first round', () => lab.connections >= MONITORED);
  const before = lab.connections;
  const busy = await measure(3 * INTERVAL_SECONDS);
  assert.ok(
    lab.connections - before >= 2.5 * MONITORED,
    `only ${lab.connections - before} checks were made meanwhile`,
  );
  assert.equal((await watching.get(ASSETS)).response.stats.online, MONITORED);
  for (const [index, name] of Object.keys(paths).entries())
    ratios.push({
      what: `${name}, while 1,000 assets are monitored`,
      ours: busy[index]!,
      peer: 'None monitored',
      theirs: idle[index]!,
      goal: 2,
    });
  return ratios;
}
