import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { file } from '../labs/daemons.js';
import { greeter, links, site, wordPaths } from '../labs/servers.js';
import { manyFlaws, nucleiLines } from '../labs/tool-reports.js';
import { Cli } from '../support/cli.js';
import { stopEverything } from '../support/resources.js';
import { addRatio } from './table.js';

/** Each prepares a command of that size. */
const WORK: [what: string, few: number, prepare: (count: number) => Promise<(string | number)[]>][] = [
  [
    'hosts',
    200,
    async (count) => {
      // All of 127.0.0.0/8 is this namespace's own loopback.
      const { port } = await greeter('SSH-2.0-Lab_1.0\r\n', { host: '0.0.0.0' });
      const hosts = Array.from({ length: count }, (_, index) => `127.1.${index >> 7}.${(index & 127) + 1}`);
      return ['scan', '-l', file('hosts', hosts.join('\n')), '--steps', 'port_scan', '-p', `1-100,${port}`];
    },
  ],
  [
    'pages',
    1000,
    async (count) => {
      const paths = wordPaths(count);
      const lists = paths.filter((_, index) => index % 100 === 0);
      const pages = lists.map((path, index) => [path, links(...paths.slice(100 * index, 100 * index + 100))]);
      const { origin } = await site({
        '/': links(...lists),
        ...Object.fromEntries(pages),
        '*': '<p>A page</p>',
      });
      return ['scan', origin, '--steps', 'web_crawl', '--no-browser', '--max-pages', 2 * count];
    },
  ],
  ['findings', 10_000, async (count) => ['import', file('results.jsonl', nucleiLines(manyFlaws(count)))]],
];

export async function benchScale(): Promise<void> {
  for (const [things, few, prepare] of WORK) {
    const runs = [];
    for (const count of [10 * few, few]) {
      const [cli, args] = [new Cli(), await prepare(count)];
      const startedAt = performance.now();
      const { megabytes } = await cli.runMeasured(args);
      runs.push({ megabytes, seconds: (performance.now() - startedAt) / 1000 });
      await cli.run(['report', '-o', 'report.json']);
      const { ports, urls, findings } = JSON.parse(readFileSync(join(cli.cwd, 'report.json'), 'utf8'));
      assert.ok({ hosts: ports, pages: urls, findings }[things].length >= count);
      await stopEverything();
    }
    const [large, small] = runs as [(typeof runs)[0], (typeof runs)[0]];
    const [what, peer] = [`${(10 * few).toLocaleString('en-US')} ${things}`, few.toLocaleString('en-US')];
    addRatio({ what: `${what}, time`, ours: large.seconds, peer, theirs: small.seconds, goal: 11 }, 's');
    addRatio(
      { what: `${what}, memory`, ours: large.megabytes, peer, theirs: small.megabytes, goal: 1.5 },
      'MB',
    );
  }
}
