import { expect, test } from 'vitest';
import { hostileSite } from '../labs/hostile-site.js';
import { Cli } from '../support/cli.js';
import { checksIn, gapsIn } from '../support/reports.js';

const cli = new Cli();

test('endless, stalled, compressed and nested responses leave the scan running, under 300 MB', {
  timeout: 240_000,
}, async () => {
  const lab = await hostileSite();
  // Long enough that, on a busy machine too, a bomb reaches the size limit before the time limit.
  const { report, megabytes } = await cli.scanMeasured([lab.origin, '--timeout', 10]);

  expect(checksIn(report)).toContain('password-over-http');
  expect(lab.paths()).toEqual(expect.arrayContaining(['/under-the-nest', '/end-of-the-line']));
  const reasons = Object.fromEntries(
    gapsIn(report).map(({ place, reason }) => [new URL(place).pathname, reason]),
  );
  expect(reasons).toMatchObject({
    '/endless': expect.stringContaining('larger than the limit'),
    '/bomb': expect.stringContaining('larger than the limit'),
    '/stalled': expect.stringContaining('No response'),
    '/drip': expect.stringContaining('did not end'),
  });
  expect(report.scan.status).toBe('partial_success');
  expect(megabytes).toBeLessThan(300);
});
