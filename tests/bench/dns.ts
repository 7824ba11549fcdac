import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { lossyRelay, nsd, zone } from '../labs/name-servers.js';
import { wordPaths } from '../labs/servers.js';
import { Cli } from '../support/cli.js';
import { programPath } from '../support/programs.js';
import { scratchFolder } from '../support/resources.js';

const NAMES = 50_000;
const ONE_HOST_IN = 100;
/** A peer that is stopped is credited with this time, which is in its favour. */
const MAX_RUN_MS = 120_000;
const DOMAIN = 'bench.test';

/** Parapet, gobuster and dnsrecon, each with its defaults, on one list against nsd. All must find the planted names. */
export async function dnsContests() {
  const words = wordPaths(NAMES).map((path) => path.slice(1));
  const hosts = words.filter((_, index) => index % ONE_HOST_IN === 0);
  const planted = hosts.map((word) => `${word}.${DOMAIN}`).sort();
  const list = join(scratchFolder(), 'words.txt');
  writeFileSync(list, words.join('\n'));
  // dnsrecon cannot be given a port.
  const records = ['@', ...hosts].map((word) => `${word} A 127.0.0.1`).join('\n');
  const server = await nsd({ [DOMAIN]: zone(DOMAIN, records) }, '', 53);

  const cli = new Cli();
  async function namesVia(resolver: string): Promise<string[]> {
    const report = await cli.scan([
      DOMAIN,
      '--steps',
      'subdomain_scan',
      '--subdomains',
      list,
      '--resolver',
      resolver,
    ]);
    assert.equal(report.scan.status, 'completed');
    return report.subdomains.map(({ name }) => name).sort();
  }

  const contestWith = (peer: string, runs: number, args: string[]) => ({
    peer,
    runs,
    goal: 1,
    ours: async () => assert.deepEqual(await namesVia(server), planted),
    async theirs() {
      const { stdout, timedOut } = await execa(programPath(peer)!, args, {
        timeout: MAX_RUN_MS,
        reject: false,
        env: { HOME: cli.home },
        stdin: 'ignore',
      });
      if (!timedOut) assert.deepEqual([...new Set(stdout.match(/p[g-p]+\.bench\.test/g))].sort(), planted);
    },
  });

  return {
    againstPeers: [
      contestWith('gobuster', 3, ['dns', '-q', '--no-color', '-d', DOMAIN, '-w', list, '-r', server]),
      contestWith('dnsrecon', 1, ['-t', 'brt', '-d', DOMAIN, '-D', list, '-n', '127.0.0.1']),
    ],
    async underLoss() {
      const relay = await lossyRelay(server, 50);
      const startedAt = performance.now();
      const found = new Set(await namesVia(relay.resolver));
      const seconds = (performance.now() - startedAt) / 1000;
      const lost = planted.filter((name) => !found.has(name)).length;
      return { lost, planted: planted.length, dropped: relay.dropped, seconds };
    },
  };
}
