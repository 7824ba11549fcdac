import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { nginx } from '../labs/daemons.js';
import { freePort } from '../labs/ports.js';
import { wordPaths } from '../labs/servers.js';
import { scratchFolder } from '../support/resources.js';
import { Link } from './link.js';
import { compare } from './table.js';

const WORDS = 50_000;
const ONE_FILE_IN = 2500;
/** What ffuf's 40 connections allow it across the link. */
const REQUESTS_A_SECOND = 800;

/** Parapet and ffuf on one list against nginx. Both must find exactly the planted files. */
export async function benchPaths(isFar: boolean): Promise<void> {
  const [root, list, port] = [scratchFolder(), join(scratchFolder(), 'words.txt'), await freePort()];
  const words = wordPaths(WORDS).map((path) => path.slice(1));
  const planted = words.filter((_, index) => index % ONE_FILE_IN === 0).sort();
  writeFileSync(list, words.join('\n'));
  for (const name of ['index.html', ...planted]) writeFileSync(join(root, name), `<h1>${name}</h1>`);
  await nginx([{ port }], root);

  const link = await Link.to([port], isFar);
  const origin = `http://${link.host}:${port}`;
  async function findsPlanted(program: string, args: string[]): Promise<number> {
    const { stdout, seconds } = await link.run(program, args);
    assert.deepEqual(stdout.split('\n').sort(), planted);
    return seconds;
  }
  const ffuf = () => findsPlanted('ffuf', ['-s', '-w', list, '-u', `${origin}/FUZZ`]);

  await compare(link.name('50,000 paths'), 'ffuf', {
    runs: isFar ? 1 : 5,
    goal: isFar ? undefined : 1,
    async ours() {
      const cap = isFar ? ['--rate', REQUESTS_A_SECOND] : [];
      const { report, seconds } = await link.scan([
        origin,
        '--steps',
        'content_discovery',
        '--wordlist',
        list,
        ...cap,
      ]);
      const names = report.urls.map(({ url }) => new URL(url).pathname.slice(1));
      assert.deepEqual(names.filter(Boolean).sort(), planted);
      return seconds;
    },
    theirs: ffuf,
  });
  if (isFar) return;
  await compare('The same by bare undici', 'ffuf', {
    runs: 5,
    ours: () => findsPlanted(process.execPath, [resolve('tests/bench/bare-undici.cjs'), origin, list]),
    theirs: ffuf,
  });
}
