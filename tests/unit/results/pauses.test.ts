import { expect, onTestFinished, test, vi } from 'vitest';
import { Pauses } from '../../../src/core/results/scans/pauses.js';

test('a pause is time in which the process neither ticked nor worked', () => {
  let [nowMs, workedMs] = [0, 0];
  vi.spyOn(performance, 'now').mockImplementation(() => nowMs);
  vi.spyOn(process, 'cpuUsage').mockImplementation(() => ({ user: workedMs * 1000, system: 0 }));
  onTestFinished(() => void vi.restoreAllMocks());
  const pauses = new Pauses();
  const after = (ms: number, busyMs: number) => {
    nowMs += ms;
    workedMs += busyMs;
    return pauses.totalMs();
  };
  expect([after(500, 0), after(9000, 9000), after(60_000, 0), after(500, 0)]).toEqual([0, 0, 60_000, 60_000]);
  pauses.stop();
});
