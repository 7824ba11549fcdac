import { execFileSync } from 'node:child_process';
import { FAR_HOST_NEEDS } from '../labs/far-host.js';
import { hostileSite } from '../labs/hostile-site.js';
import { BIN, Cli } from '../support/cli.js';
import { lacks } from '../support/programs.js';
import { stopEverything } from '../support/resources.js';
import { benchAccess } from './access.js';
import { analysisContest } from './analysis.js';
import { benchApi } from './api.js';
import { benchApplications } from './applications.js';
import { benchBrowser } from './browser.js';
import { benchBulk } from './bulk.js';
import { benchPaths } from './content-discovery.js';
import { dashboardRatios } from './dashboard.js';
import { dnsContests } from './dns.js';
import { estateRatios } from './estate.js';
import { importContests } from './import.js';
import { benchLive } from './live.js';
import { benchPorts, benchTls } from './network.js';
import { benchOrder } from './order.js';
import { benchScale } from './scale.js';
import { serverRatios } from './server.js';
import { benchSinglePage } from './single-page.js';
import { benchSoak } from './soak.js';
import { addLimit, addRatio, addRow, chooser, compare, printTable, verdict } from './table.js';
import { benchTemplates } from './templates.js';
import type { Ratio } from './timing.js';
import { benchFarWebFlaws, benchWebFlaws } from './web-flaws.js';
import { workerRatios } from './workers.js';

// Reading extra certificates slows every start of Node alike, which would flatter the ratios.
delete process.env.NODE_EXTRA_CA_CERTS;

function need(...programs: string[]): void {
  if (lacks(...programs)) throw new Error(`This part needs ${programs.join(', ')}.`);
}

async function benchNetwork(isFar: boolean, words: string[]): Promise<void> {
  need('nginx', 'sshd', 'redis-server', 'nmap', 'sslscan', 'ffuf', ...(isFar ? FAR_HOST_NEEDS : []));
  const benches = { ports: benchPorts, tls: benchTls, paths: benchPaths };
  const names = Object.keys(benches) as (keyof typeof benches)[];
  for (const name of chooser(words, names)(names)) await benches[name](isFar);
}

async function benchProcess(): Promise<void> {
  await compare('--help', 'bare Node', {
    runs: 41,
    goal: 2,
    ours: async () => execFileSync(process.execPath, [BIN, '--help']),
    theirs: async () => execFileSync(process.execPath, ['-e', '0']),
  });
  await compare('Risk analysis of 100,000 findings', '10,000', analysisContest());
  const crawl = [(await hostileSite()).origin, '--steps', 'web_crawl', '--no-browser', '--timeout', 4];
  addLimit('Peak memory, hostile site', (await new Cli().scanMeasured(crawl)).megabytes, 300, ' MB');
}

async function benchImports(): Promise<void> {
  for (const contest of importContests()) {
    await compare(`Import of 100,000 findings, ${contest.format}`, '10,000', contest);
    addLimit(`Peak memory, ${contest.format}`, contest.peakMegabytes(), 400, ' MB');
  }
}

async function benchDns(): Promise<void> {
  need('nsd', 'gobuster', 'dnsrecon');
  const { againstPeers, underLoss } = await dnsContests();
  for (const contest of againstPeers) await compare('Subdomains, 50,000 names', contest.peer, contest);
  const { lost, planted, dropped, seconds } = await underLoss();
  addRow(
    `The same with 2% of queries dropped (${dropped})`,
    `${seconds.toFixed(3)} s, ${lost} of ${planted} lost`,
    '',
    '',
    verdict(lost, 0, ' lost'),
  );
}

async function benchRatios(ratios: Promise<Ratio[]>, measure: string): Promise<void> {
  for (const ratio of await ratios) addRatio({ ...ratio, what: `${ratio.what}, ${measure}` }, 'ms');
}

const PARTS: Record<string, (words: string[]) => unknown> = {
  network: (words) => benchNetwork(false, words),
  web: () => {
    need('wapiti');
    return benchWebFlaws();
  },
  applications: (words) => {
    need('php', 'mariadbd', 'gitea', 'chromium', 'wapiti');
    return benchApplications(words);
  },
  access: (words) => {
    need('php', 'mariadbd', 'gitea', 'git', 'chromium');
    return benchAccess(words);
  },
  api: () => {
    need('gitea', 'git');
    return benchApi();
  },
  browser: () => {
    need('chromium');
    return benchBrowser();
  },
  'single-page': (words) => {
    need('chromium', 'verdaccio', 'jupyter-lab');
    return benchSinglePage(words);
  },
  templates: benchTemplates,
  order: benchOrder,
  scale: benchScale,
  far: (words) => benchNetwork(true, words),
  // Both mostly wait, so they share the time.
  long: () => {
    need('wapiti', ...FAR_HOST_NEEDS);
    return Promise.all([benchFarWebFlaws(), benchSoak()]);
  },
  process: benchProcess,
  dns: benchDns,
  import: benchImports,
  bulk: benchBulk,
  server: () => benchRatios(serverRatios(), 'p95'),
  estate: () => benchRatios(estateRatios(), 'p95'),
  workers: () => benchRatios(workerRatios(), 'once'),
  dashboard: () => benchRatios(dashboardRatios(), 'mean'),
  live: () => {
    need('chromium', 'postgres');
    return benchLive();
  },
};

if (!process.env.PARAPET_SEALED)
  throw new Error('The benchmarks sweep loopback, so they run only in a network namespace.');
// A part may be narrowed by words, as in `applications:gitea,in`.
const asked = (process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS)).map((part) =>
  part.split(/[:,]/),
);
if (!asked.every(([name]) => name! in PARTS))
  throw new Error(`The parts are ${Object.keys(PARTS).join(', ')}.`);
for (const [name = '', ...words] of asked) {
  try {
    await PARTS[name]!(words);
  } catch (error) {
    console.error(error);
    addRow(name, 'FAILED', '', '', '');
    process.exitCode = 1;
  }
  await stopEverything();
}
printTable();
