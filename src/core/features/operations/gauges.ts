import { sql } from 'kysely';
import { countOf } from '../../platform/store/paging.js';
import type { Store } from '../../platform/store/store.js';
import { sumOf, talliesOf } from '../../results/findings/tallies.js';
import { shownStatus } from '../../results/scans/queries.js';
import { liveWorkers } from '../../results/workers/registry.js';
import { OPEN_STATUSES, SEVERITIES } from '../../shared/contracts/finding.js';
import { scanStatusSchema } from '../../shared/contracts/scan.js';
import { freeBytesIn } from './readiness.js';

interface Gauge {
  help: string;
  /** Its one label, if it has several values. */
  label?: string;
  read(store: Store): Promise<number | Record<string, number>>;
}

/** The state of the whole installation, read on demand. No label holds a user's or a project's name. */
export const GAUGES: Record<string, Gauge> = {
  scans: {
    help: 'Scans, retests and imports that are not deleted',
    label: 'status',
    async read({ db }) {
      const status = await shownStatus(db);
      const rows = await db
        .selectFrom('scans')
        .select((eb) => [status.as('status'), eb.fn.countAll().as('count')])
        .where('deleted_at', 'is', null)
        .groupBy(sql`1`)
        .execute();
      return each(scanStatusSchema.options, (one) =>
        Number(rows.find((row) => row.status === one)?.count ?? 0),
      );
    },
  },
  queue_wait_seconds: {
    help: 'How long the oldest queued scan has waited',
    async read({ db }) {
      const { since } = await db
        .selectFrom('scans')
        .select((eb) => eb.fn.min('heartbeat_at').as('since'))
        .where((eb) => eb.and({ status: 'pending', is_queued: 1 }))
        .executeTakeFirstOrThrow();
      return secondsSince(since);
    },
  },
  open_findings: {
    help: 'Findings that are open or under investigation',
    label: 'severity',
    async read({ db }) {
      const tallies = await talliesOf(db, undefined);
      return each(SEVERITIES, (severity) => sumOf(tallies, { status: OPEN_STATUSES, severity: [severity] }));
    },
  },
  duty_delay_seconds: {
    help: 'How long the most overdue schedule, sync, monitor or delivery has waited',
    async read({ db }) {
      const { since } = await db
        .selectFrom('duties')
        .select((eb) => eb.fn.min('due_at').as('since'))
        .where('runner', 'is', null)
        .executeTakeFirstOrThrow();
      return secondsSince(since);
    },
  },
  worker_slots: {
    help: 'The slots of the live workers, on PostgreSQL',
    label: 'state',
    async read({ db }) {
      const workers = await liveWorkers(db);
      const sumOfAll = (key: 'running' | 'slots'): number =>
        workers.reduce((sum, worker) => sum + worker[key], 0);
      return { busy: sumOfAll('running'), free: Math.max(0, sumOfAll('slots') - sumOfAll('running')) };
    },
  },
  deliveries: {
    help: 'Events and mails in the outbox',
    label: 'status',
    async read({ db }) {
      const count = (status: 'waiting' | 'failed'): Promise<number> =>
        countOf(db.selectFrom('outbox').where('status', '=', status));
      return { waiting: await count('waiting'), failed: await count('failed') };
    },
  },
  database_bytes: {
    help: 'The size of the database',
    async read({ db, engine }) {
      const size =
        engine === 'sqlite'
          ? sql<{
              size: number;
            }>`select page_count * page_size as size from pragma_page_count, pragma_page_size`
          : sql<{ size: string }>`select pg_database_size(current_database()) as size`;
      return Number((await size.execute(db)).rows[0]?.size);
    },
  },
  disk_free_bytes: { help: "Free space on the data folder's disk", read: ({ home }) => freeBytesIn(home) },
};

function each<Key extends string>(keys: readonly Key[], count: (key: Key) => number): Record<string, number> {
  return Object.fromEntries(keys.map((key) => [key, count(key)]));
}

function secondsSince(moment: string | null): number {
  return moment === null ? 0 : Math.max(0, (Date.now() - Date.parse(moment)) / 1000);
}
