import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { execa } from 'execa';
import type { Api } from '../../src/core/api/context.js';
import type { Store } from '../../src/core/platform/store/store.js';
import { shop } from '../labs/shop.js';
import { BIN } from './cli.js';
import { atEnd, scratchFolder } from './resources.js';

/** `parapet worker` with a data folder of its own, and the server's key in a variable. */
export async function workerProcess(
  base: { store: Store },
  databaseUrl: string,
  args: (string | number)[] = [],
) {
  base.store.vault.seal('');
  const env = {
    PARAPET_HOME: scratchFolder(),
    PARAPET_DATABASE_URL: databaseUrl,
    PARAPET_SECRET_KEY: base.store.vault.exportKey()!,
  };
  const child = execa(process.execPath, [BIN, 'worker', ...args.map(String)], {
    env,
    reject: false,
    buffer: false,
  });
  const stop = () => Promise.all([child.kill(), child]);
  atEnd(stop);
  const logged: string[] = [];
  createInterface(child.stderr).on('line', (line) => logged.push(line));
  await Promise.race([
    once(child.stdout, 'data'),
    child.then(() => Promise.reject(new Error(logged.join('\n')))),
  ]);
  const starts = (): { scanId: string; part: number; scanPid: number }[] =>
    logged.filter((line) => line.includes('"Scan started"')).map((line) => JSON.parse(line));
  return { child, stop, logged, starts };
}

/** A shop on each of so many loopback addresses, which answers after a delay. */
export function slowShops(count: number, delayMs: number, first = 2) {
  return Promise.all(
    Array.from({ length: count }, async (_, index) => {
      const lab = await shop(['search', 'greeting', 'csp'], { host: `127.0.0.${first + index}` });
      lab.delayMs = delayMs;
      return lab;
    }),
  );
}

export function isAlive(pid: number): boolean {
  return existsSync(`/proc/${pid}`) && !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
}

/** What a scan found, in a form that is the same from one project to the next. */
export async function outcomeOf(api: Api, id: string) {
  const { scan, findings, urls } = await api.call('getResults', { id });
  return {
    status: scan.status,
    steps: scan.steps.map((step) => `${step.id} ${step.status}`),
    findings: findings.map(({ fingerprint, places }) => `${fingerprint} ${places.length}`).sort(),
    urls: urls.map(({ url }) => url).sort(),
  };
}
