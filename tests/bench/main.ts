import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { cpus } from 'node:os';
import { tableAsLines } from '../../src/core/formats/export/text.js';
import { formatPorts } from '../../src/core/net/ports.js';
import { COMMON_PORTS } from '../../src/core/steps/port-scan/common-ports.js';
import { certificate } from '../labs/certificates.js';
import { nginx, redis, sshd } from '../labs/daemons.js';
import { hostileSite } from '../labs/hostile-site.js';
import { nmap, sslscan } from '../labs/peers.js';
import { BIN, Cli } from '../support/cli.js';
import { lacks } from '../support/programs.js';
import { stopEverything } from '../support/resources.js';
import { analysisContest } from './analysis.js';
import { contentDiscoveryContest } from './content-discovery.js';
import { dashboardRatios } from './dashboard.js';
import { dnsContests } from './dns.js';
import { estateRatios } from './estate.js';
import { importContests } from './import.js';
import { serverRatios } from './server.js';
import type { Ratio } from './timing.js';
import { parapetOnTheLab, wapitiOnTheLab } from './web-flaws.js';
import { workerRatios } from './workers.js';

// Reading extra certificates slows every start of Node alike, which would flatter the ratios.
delete process.env.NODE_EXTRA_CA_CERTS;

const rows: string[][] = [];

/** Times both in turn, so that a busy moment hits both, and compares their medians. */
async function compare(
  what: string,
  peer: string,
  contest: { runs: number; goal?: number; ours(): Promise<unknown>; theirs(): Promise<unknown> },
) {
  const times: number[][] = [[], []];
  for (let run = 0; run < contest.runs; run++) {
    for (const [side, contestant] of [contest.ours, contest.theirs].entries()) {
      const startedAt = performance.now();
      await contestant();
      times[side]!.push((performance.now() - startedAt) / 1000);
    }
  }
  const [ours, theirs] = times.map((all) => all.sort((a, b) => a - b)[all.length >> 1]!) as [number, number];
  rows.push([
    what,
    `${ours.toFixed(3)} s`,
    `${peer}: ${theirs.toFixed(3)} s`,
    `${(ours / theirs).toFixed(2)}×`,
    verdict(ours / theirs, contest.goal, '×'),
  ]);
}

function verdict(value: number, goal: number | undefined, unit: string): string {
  if (goal === undefined) return '';
  if (value > goal) process.exitCode = 1;
  return `${value > goal ? 'MISSED' : 'met'}: at most ${goal}${unit}`;
}

async function benchImports(): Promise<void> {
  for (const contest of importContests()) {
    await compare(`Import of 100,000 findings, ${contest.format}`, '10,000', contest);
    const peak = contest.peakMegabytes();
    rows.push([`Peak memory, ${contest.format}`, `${peak.toFixed(0)} MB`, '', '', verdict(peak, 400, ' MB')]);
  }
}

async function benchDns(): Promise<void> {
  if (lacks('nsd', 'gobuster', 'dnsrecon')) throw new Error('This needs nsd, gobuster and dnsrecon.');
  const { againstPeers, underLoss } = await dnsContests();
  for (const contest of againstPeers) await compare('Subdomains, 50,000 names', contest.peer, contest);
  const { lost, planted, dropped, seconds } = await underLoss();
  rows.push([
    `The same with 2% of queries dropped (${dropped})`,
    `${seconds.toFixed(3)} s, ${lost} of ${planted} lost`,
    '',
    '',
    verdict(lost, 0, ' lost'),
  ]);
}

async function benchRatios(ratios: Promise<Ratio[]>, measure: string): Promise<void> {
  for (const { what, ours, peer, theirs, goal } of await ratios) {
    const ratio = ours / theirs;
    rows.push([
      `${what}, ${measure}`,
      `${ours.toFixed(1)} ms`,
      `${peer}: ${theirs.toFixed(1)} ms`,
      `${ratio.toFixed(2)}×`,
      verdict(ratio, goal, '×'),
    ]);
  }
}

async function benchWebFlaws(): Promise<void> {
  const [ours, theirs] = [await parapetOnTheLab(), await wapitiOnTheLab()];
  const ratio = (what: string, measure: 'requests' | 'seconds', goal: number) => {
    const share = ours[measure] / theirs[measure];
    rows.push([
      what,
      ours[measure].toFixed(0),
      `Wapiti: ${theirs[measure].toFixed(0)}`,
      `${share.toFixed(2)}×`,
      verdict(share, goal, '×'),
    ]);
  };
  const missedShare = Math.round(100 - (100 * ours.found) / ours.flawed);
  rows.push(
    [
      `Lab: found of ${ours.flawed} flaws`,
      `${ours.found}`,
      `Wapiti: ${theirs.found}`,
      '',
      verdict(missedShare, 5, '% missed'),
    ],
    [
      'Lab: alarms on safe twins',
      `${ours.falseAlarms}`,
      `Wapiti: ${theirs.falseAlarms}`,
      '',
      verdict(ours.falseAlarms, 0, ''),
    ],
  );
  ratio('Lab: requests', 'requests', 0.2);
  ratio('Lab: seconds', 'seconds', 0.25);
}

async function bench(): Promise<void> {
  const cli = new Cli();
  await compare('--help', 'bare Node', {
    runs: 41,
    goal: 2,
    ours: async () => execFileSync(process.execPath, [BIN, '--help']),
    theirs: async () => execFileSync(process.execPath, ['-e', '0']),
  });

  // Before the servers start there is nothing to identify, so this is the sweep alone, with the start-up.
  const portScan = ['127.0.0.1', '--steps', 'port_scan'];
  for (const [name, ports] of [
    [`${COMMON_PORTS.length} common`, formatPorts(COMMON_PORTS)],
    ['all', '1-65535'],
  ] as const) {
    await compare(`Bare sweep, ${name} ports`, 'nmap -sT, same ports', {
      runs: 3,
      ours: async () => assert.deepEqual((await cli.scan([...portScan, '-p', ports])).ports, []),
      theirs: () => nmap('-p', ports),
    });
  }

  const tls = {
    port: 443,
    identities: [await certificate({ rsaBits: 2048 })],
    directives: 'ssl_protocols TLSv1.2 TLSv1.3;',
  };
  await Promise.all([nginx([{ port: 80 }, tls]), sshd(22), redis(6379)]);
  const services = ({ ports }: { ports: { port: number; service: string }[] }) =>
    ports.map(({ port, service }) => `${port} ${service}`).join();
  await compare('Common ports with services', 'nmap -sT -sV', {
    runs: 3,
    goal: 0.5,
    ours: async () => assert.equal(services(await cli.scan(portScan)), '22 ssh,80 http,443 https,6379 redis'),
    theirs: async () =>
      assert.equal(
        services({ ports: await nmap('-sV', '-p', formatPorts(COMMON_PORTS)) }),
        '22 ssh,80 http,443 http,6379 redis',
      ),
  });
  await compare('TLS versions and suites', 'sslscan', {
    runs: 5,
    ours: () => cli.scan(['https://127.0.0.1', '--steps', 'ssl_analysis']),
    theirs: () => sslscan(443),
  });

  const discovery = await contentDiscoveryContest();
  await compare('Content discovery, 50,000 words', 'ffuf', discovery);

  await compare('Risk analysis of 100,000 findings', '10,000', analysisContest());

  const { megabytes } = await cli.scanMeasured([
    (await hostileSite()).origin,
    '--steps',
    'web_crawl',
    '--no-browser',
    '--timeout',
    4,
  ]);
  rows.push([
    'Peak memory, hostile site',
    `${megabytes.toFixed(0)} MB`,
    '',
    '',
    verdict(megabytes, 300, ' MB'),
  ]);
}

if (!process.env.PARAPET_SEALED)
  throw new Error('The benchmarks sweep loopback, so they run only in a network namespace.');
// Wapiti alone takes minutes, so one part can be asked for: "npm run bench -- network".
const [only] = process.argv.slice(2);
if (
  [undefined, 'network', 'web'].includes(only) &&
  lacks('nginx', 'sshd', 'redis-server', 'nmap', 'sslscan', 'ffuf', 'wapiti')
)
  throw new Error('The benchmarks need the peers and the servers.');
try {
  const parts = {
    network: bench,
    web: benchWebFlaws,
    dns: benchDns,
    import: benchImports,
    server: () => benchRatios(serverRatios(), 'p95'),
    estate: () => benchRatios(estateRatios(), 'p95'),
    workers: () => benchRatios(workerRatios(), 'once'),
    dashboard: () => benchRatios(dashboardRatios(), 'mean'),
  };
  for (const [name, run] of Object.entries(parts)) if (only === undefined || only === name) await run();
} finally {
  await stopEverything();
}

console.log(
  `${cpus().length} × ${cpus()[0]?.model}, Node ${process.versions.node}. Medians of whole processes.\n`,
);
console.log(tableAsLines({ columns: ['Case', 'Parapet', 'Peer', 'Ratio', 'Goal'], rows }).join('\n'));
