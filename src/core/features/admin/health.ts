import type { Store } from '../../platform/store/store.js';
import { isSilent } from '../../results/scans/queries.js';
import { feedStatuses } from '../../scanner/intel/status.js';
import type { HealthCheck } from '../../shared/contracts/admin.js';
import { messageOf } from '../../shared/support/errors.js';
import { plural } from '../../shared/support/text.js';
import { problemOfSiteFile, SITE_FILE } from '../content/site-file.js';
import { GAUGES } from '../operations/gauges.js';
import { assertReady, freeBytesIn } from '../operations/readiness.js';
import { tryKey } from './try-key.js';

const GIGABYTE = 1e9;
const LATE_JOB_SECONDS = 300;

type HealthResult = [HealthCheck['status'], string];

const CHECKS: Record<string, (store: Store) => Promise<HealthResult>> = {
  async Database(store) {
    await assertReady(store);
    return [
      'ok',
      `${store.engine === 'sqlite' ? 'SQLite' : 'PostgreSQL'} answers, in this version's format.`,
    ];
  },

  async 'Disk space'({ home }) {
    const free = await freeBytesIn(home);
    return [
      free < GIGABYTE ? 'warning' : 'ok',
      `${(free / GIGABYTE).toFixed(1)} GB are free for the data folder.`,
    ];
  },

  'Encryption key': tryKey,
  async 'Running scans'({ db }) {
    const running = await db
      .selectFrom('scans')
      .select(['status', 'heartbeat_at', 'runner'])
      .where((eb) => eb.and({ status: 'running', is_queued: 1 }))
      .execute();
    const silent = running.filter(isSilent).length;
    return silent > 0
      ? ['warning', `No sign of life from ${plural(silent, 'scan')}.`]
      : ['ok', 'None has stalled.'];
  },

  async 'Background work'(store) {
    const delay = Number(await GAUGES.duty_delay_seconds?.read(store));
    return delay > LATE_JOB_SECONDS
      ? ['warning', `A schedule, monitor or delivery is ${plural(Math.round(delay / 60), 'minute')} late.`]
      : ['ok', 'Nothing is overdue.'];
  },

  async 'Feed updates'({ db }) {
    const failed = (await feedStatuses(db)).find(({ error }) => error !== null);
    return failed ? ['warning', `${failed.name}: ${failed.error}`] : ['ok', 'None has failed.'];
  },

  async Pages({ home }) {
    const problem = await problemOfSiteFile(home);
    return problem ? ['error', problem] : ['ok', `Nothing is wrong with ${SITE_FILE}.`];
  },
};

/** Runs every check now. A check that throws has failed. */
export function checkHealth(store: Store): Promise<HealthCheck[]> {
  return Promise.all(
    Object.entries(CHECKS).map(async ([name, check]) => {
      const [status, detail] = await check(store).catch(
        (error: unknown): HealthResult => ['error', messageOf(error)],
      );
      return { name, status, detail };
    }),
  );
}
