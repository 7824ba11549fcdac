import { SCAN_DEFAULTS } from '../../src/core/shared/catalogue/limits.js';
import type { ScanUpdate } from '../../src/core/shared/contracts/events.js';
import type { Report } from '../../src/core/shared/contracts/report.js';
import { type FlawedApp, flawedApp } from '../labs/flawed-app/index.js';
import { Cli } from '../support/cli.js';
import { addLimit, addRow, medianOf, verdict } from './table.js';

/** At the rate that a host gets unless it is this machine. */
function start(app: FlawedApp, cli: Cli) {
  const options = ['--allow-writes', '--no-browser', '--rate', SCAN_DEFAULTS.rate];
  return cli.run(['scan', app.origin, ...options, '-f', 'jsonl']);
}

async function severeFlaws(app: FlawedApp, cli: Cli): Promise<number> {
  const { findings }: Report = await cli.json(['scans', 'show']);
  const severe = findings.filter(({ severity }) => severity === 'critical' || severity === 'high');
  return app.twins.filter((twin) =>
    severe.some(
      ({ check, location }) => !twin.isSafe && check === twin.check && app.twinAt(location) === twin,
    ),
  ).length;
}

/** The median error of the estimates, as a percentage of the whole scan's time. */
function errorOfTimeLeft(updates: ScanUpdate[]): number {
  const samples = updates.filter((update) => update.type === 'progress');
  const wholeMs = samples.at(-1)!.elapsed_ms;
  return medianOf(
    samples.flatMap(({ elapsed_ms, left_ms }) =>
      typeof left_ms === 'number' ? [(100 * Math.abs(elapsed_ms + left_ms - wholeMs)) / wholeMs] : [],
    ),
  );
}

export async function benchOrder(): Promise<void> {
  const [whole, cli] = [await flawedApp(), new Cli()];
  const { stdout } = await start(whole, cli);
  const flaws = await severeFlaws(whole, cli);

  const [stopped, other] = [await flawedApp(), new Cli()];
  const quarter = Math.floor(whole.requests.length / 4);
  stopped.maxRequests = quarter;
  const scanning = start(stopped, other);
  const watch = setInterval(() => stopped.requests.length >= quarter && stop(), 10);
  const stop = (): void => {
    clearInterval(watch);
    scanning.kill('SIGINT');
  };
  await scanning.finally(() => clearInterval(watch));
  const found = await severeFlaws(stopped, other);

  addRow(
    `High and critical flaws, of ${flaws}, after ${quarter} of ${whole.requests.length} requests`,
    `${found}`,
    '',
    `${(found / flaws).toFixed(2)}×`,
    verdict(100 - (100 * found) / flaws, 20, '% missed'),
  );
  const updates = stdout.split('\n').map((line) => JSON.parse(line));
  addLimit("Error of the time left, against the scan's time", errorOfTimeLeft(updates), 25, '%');
}
