import { SCAN_DEFAULTS } from '../../src/core/shared/catalogue/limits.js';
import type { Report } from '../../src/core/shared/contracts/report.js';
import { type FlawedApp, flawedApp } from '../labs/flawed-app/index.js';
import { Cli } from '../support/cli.js';
import { addLimit, addRow, medianOf, verdict } from './table.js';

/** At the rate that a host gets unless it is this machine. */
function start(app: FlawedApp, cli: Cli) {
  const options = ['--allow-writes', '--no-browser', '--rate', SCAN_DEFAULTS.rate];
  return cli.run(['scan', app.origin, ...options, '-f', 'json']);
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

function secondsIn(text: string): number {
  return 60 * Number(/(\d+) min/.exec(text)?.[1] ?? 0) + Number(/([\d.]+) s/.exec(text)?.[1] ?? 0);
}

/** The median error of the estimates in the progress lines, as a percentage of the whole scan's time. */
function errorOfTimeLeft(log: string, { scan }: Report): number {
  const whole = (Date.parse(scan.finished_at!) - Date.parse(scan.started_at!)) / 1000;
  const estimates = [...log.matchAll(/^\[progress\] (.+?),.* time left: about (.+)$/gm)];
  if (estimates.length === 0) throw new Error('The scan gave no estimate.');
  const ends = estimates.map(([, elapsed, left]) => secondsIn(elapsed!) + secondsIn(left!));
  console.error(`Expected to take ${ends.join(', ')} s; took ${whole} s.`);
  return medianOf(ends.map((end) => (100 * Math.abs(end - whole)) / whole));
}

export async function benchOrder(): Promise<void> {
  const [whole, cli] = [await flawedApp(), new Cli()];
  const { stdout, stderr } = await start(whole, cli);
  addLimit(
    "Error of the time left, against the scan's time",
    errorOfTimeLeft(stderr, JSON.parse(stdout)),
    25,
    '%',
  );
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
}
