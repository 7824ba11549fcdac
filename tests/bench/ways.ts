import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import { isActive, type Report, type ScanRequest } from '../../src/core/shared/contracts/index.js';
import { Cli } from '../support/cli.js';
import { scratchFolder } from '../support/resources.js';
import { timedServer } from './timing.js';

const POLL_MS = 250;

async function timed(work: () => Promise<Report>) {
  const startedAt = performance.now();
  return { report: await work(), seconds: (performance.now() - startedAt) / 1000 };
}

/** The same scan through each entry point, on a new data folder. Only the server is running beforehand. */
export const SCANS_THROUGH = {
  'command line': ({ targets = [], login, ...bounds }: ScanRequest) => {
    const settings = { ...bounds, ...(login && { login_url: login.url, login_user: login.user }) };
    const flags = Object.entries(settings).map(([name, value]) => `--${name.replaceAll('_', '-')}=${value}`);
    const env = login && { PARAPET_LOGIN_PASSWORD: login.password };
    return timed(() => new Cli().scan([...targets, ...flags], { env }));
  },
  library: (request: ScanRequest) => {
    const script = `import { scan } from ${JSON.stringify(resolve('dist/lib/index.js'))};
      console.log(JSON.stringify(await scan(${JSON.stringify(request)})));`;
    const options = { input: script, env: { PARAPET_HOME: scratchFolder() }, maxBuffer: 2 ** 29 };
    return timed(async () =>
      JSON.parse((await execa(process.execPath, ['--input-type=module'], options)).stdout),
    );
  },
  server: async (request: ScanRequest) => {
    const { api, cli, remote } = await timedServer();
    return timed(async () => {
      const { id } = await api.call('startScan', request);
      while (isActive((await api.call('getScan', { id })).status)) await sleep(POLL_MS);
      await remote('report', id, '-o', 'report.json');
      return JSON.parse(readFileSync(join(cli.cwd, 'report.json'), 'utf8'));
    });
  },
};

export type Way = keyof typeof SCANS_THROUGH;
