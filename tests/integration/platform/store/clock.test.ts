import { expect, test, vi } from 'vitest';
import { withStore } from '../../../../src/core/api/open-store.js';
import { clockMs } from '../../../../src/core/platform/store/clock.js';
import { postgres } from '../../../labs/daemons.js';
import { lacks } from '../../../support/programs.js';
import { scratchFolder } from '../../../support/resources.js';

const HOUR_MS = 3_600_000;

test.skipIf(lacks('postgres'))(
  "a host whose clock is an hour fast keeps leases by the database's",
  async () => {
    const options = { home: scratchFolder(), databaseUrl: (await postgres()).url() };
    const hoursBehindHost = () =>
      withStore(async () => Math.round((Date.now() - clockMs()) / HOUR_MS), options);
    const { now } = Date;
    const fast = vi.spyOn(Date, 'now').mockImplementation(() => now() + HOUR_MS);
    const skewed = await hoursBehindHost().finally(() => fast.mockRestore());
    expect([skewed, Math.abs(await hoursBehindHost())]).toEqual([1, 0]);
  },
);
