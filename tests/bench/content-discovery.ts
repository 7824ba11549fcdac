import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { nginx } from '../labs/daemons.js';
import { freePort } from '../labs/ports.js';
import { wordPaths } from '../labs/servers.js';
import { Cli } from '../support/cli.js';
import { programPath } from '../support/programs.js';
import { scratchFolder } from '../support/resources.js';

const WORDS = 50_000;
const ONE_FILE_IN = 2500;

export interface DiscoveryContest {
  runs: number;
  goal: number;
  ours(): Promise<void>;
  theirs(): Promise<void>;
  /** The most that any run of ours has taken so far. */
  peakMegabytes(): number;
}

/** Parapet and ffuf, each with its defaults, on one list against nginx. Both must find exactly the planted files. */
export async function contentDiscoveryContest(): Promise<DiscoveryContest> {
  const [root, list, port] = [scratchFolder(), join(scratchFolder(), 'words.txt'), await freePort()];
  const words = wordPaths(WORDS).map((path) => path.slice(1));
  const planted = words.filter((_, index) => index % ONE_FILE_IN === 0).sort();
  writeFileSync(list, words.join('\n'));
  for (const name of ['index.html', ...planted]) writeFileSync(join(root, name), `<h1>${name}</h1>`);
  await nginx([{ port }], root);

  const origin = `http://127.0.0.1:${port}`;
  const cli = new Cli();
  let peak = 0;
  return {
    runs: 3,
    goal: 1.25,
    peakMegabytes: () => peak,
    async ours() {
      const { report, megabytes } = await cli.scanMeasured([
        origin,
        '--steps',
        'content_discovery',
        '--wordlist',
        list,
      ]);
      peak = Math.max(peak, megabytes);
      const names = report.urls.map(({ url }) => new URL(url).pathname.slice(1));
      assert.deepEqual(names.filter(Boolean).sort(), planted);
    },
    async theirs() {
      const { stdout } = await execa(programPath('ffuf')!, ['-s', '-w', list, '-u', `${origin}/FUZZ`], {
        env: { HOME: cli.home },
        stdin: 'ignore',
      });
      assert.deepEqual(stdout.split('\n').sort(), planted);
    },
  };
}
