import * as z from 'zod';
import { type Database, fromNow, now } from '../../platform/store/sql.js';
import type { WorkerRow } from '../../platform/store/worker-tables.js';
import { DAY_MS } from '../../shared/catalogue/units.js';
import type { Worker } from '../../shared/contracts/worker.js';
import { hasLapsed } from '../scans/runner.js';

const textsSchema = z.array(z.string());

export interface RegisteredWorker extends Worker {
  queueNames: string[];
}

export async function listWorkers(db: Database): Promise<Worker[]> {
  return (await readWorkers(db)).map(({ queueNames: _, ...worker }) => worker);
}

export async function liveWorkers(db: Database): Promise<RegisteredWorker[]> {
  return (await readWorkers(db)).filter(({ is_alive }) => is_alive);
}

/** Registers a worker, or renews its heartbeat. */
export async function registerWorker(db: Database, worker: Omit<WorkerRow, 'last_seen_at'>): Promise<void> {
  const last_seen_at = now();
  await db
    .insertInto('workers')
    .values({ ...worker, last_seen_at })
    .onConflict((conflict) => conflict.column('id').doUpdateSet({ ...worker, last_seen_at }))
    .execute();
  await db.deleteFrom('workers').where('last_seen_at', '<', fromNow(-DAY_MS)).execute();
}

export async function deregisterWorker(db: Database, id: string): Promise<void> {
  await db.deleteFrom('workers').where('id', '=', id).execute();
}

async function readWorkers(db: Database): Promise<RegisteredWorker[]> {
  const rows = await db
    .selectFrom('workers')
    .selectAll()
    .select((eb) =>
      eb
        .selectFrom('scan_jobs')
        .select(eb.fn.countAll().as('count'))
        .whereRef('worker_id', '=', 'workers.id')
        .as('running'),
    )
    .orderBy('started_at')
    .execute();
  return rows.map(({ runner, key_id: _, lanes, ...row }) => ({
    ...row,
    is_server: row.is_server === 1,
    labels: textsSchema.parse(JSON.parse(row.labels)),
    queueNames: textsSchema.parse(JSON.parse(lanes)),
    running: Number(row.running),
    is_alive: !hasLapsed({ runner, heartbeat_at: row.last_seen_at }),
  }));
}
