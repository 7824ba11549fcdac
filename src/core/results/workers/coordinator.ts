import { sql } from 'kysely';
import { type Database, fromNow, now } from '../../platform/store/sql.js';
import type { Store } from '../../platform/store/store.js';
import type { ScanJobRow } from '../../platform/store/worker-tables.js';
import { projectRulesSchema } from '../../shared/contracts/project.js';
import { ACTIVE_STATUSES } from '../../shared/contracts/scan.js';
import { DEFAULT_LABEL } from '../../shared/contracts/worker.js';
import { failScan } from '../scans/lifecycle.js';
import { isSilent, PROCESS_LOST } from '../scans/queries.js';
import { queueNameOf, SERVER_QUEUE } from '../scans/queue-name.js';
import { recoverScan } from '../scans/recover.js';
import { HEARTBEAT_LAPSE_MS } from '../scans/runner.js';
import type { ScanQueues } from './queues.js';
import { liveWorkers } from './registry.js';
import { endScanJob, offerScanJob, type ScanJobOutcome, WHOLE } from './scan-jobs.js';
import { dropStaleSplits, isSplit, reviewParts } from './split.js';

/** A scan fails once it, or one part of it, has lost its process so often. */
const MAX_ATTEMPTS = 5;
/** Kept low, so that a job's priority is still current when it is taken. */
const OFFERS_PER_USER = 4;
/** After this long, a job that nobody has taken, or whose process has not started, is offered again. */
const STALE_MS = 300_000;

type QueuedScan = Awaited<ReturnType<typeof queuedScans>>[number];

/**
 * Reconciles what scans need with the jobs that are on offer or taken. Every server and worker calls it, and a lock
 * lets one run at a time. It keeps no state, so a crash loses nothing.
 */
export function coordinate(store: Store, queues: ScanQueues): Promise<void> {
  return store.db.transaction().execute(async (lock) => {
    const { rows } = await sql<{ is_ours: boolean }>`select
      pg_try_advisory_xact_lock(hashtext('parapet coordinator ' || current_schema())) as is_ours,
      set_config('idle_in_transaction_session_timeout', ${String(HEARTBEAT_LAPSE_MS)}, true)`.execute(lock);
    if (rows[0]?.is_ours) await new Round(store, queues).run();
  });
}

class Round {
  private readonly db: Database;
  private jobs: ScanJobRow[] = [];

  constructor(
    private readonly store: Store,
    private readonly queues: ScanQueues,
  ) {
    this.db = store.db;
  }

  async run(): Promise<void> {
    // Jobs are read before scans, so a job that ends in between counts as held and is not offered twice.
    this.jobs = await this.db.selectFrom('scan_jobs').selectAll().execute();
    const scans = await queuedScans(this.db);
    if (scans.length + this.jobs.length === 0) return;
    await dropStaleSplits(this.db);
    const workers = await liveWorkers(this.db);

    for (const job of this.jobs) {
      if (!scans.some(({ id }) => id === job.scan_id)) await this.end(job, 'done');
      else if (job.worker_id && !workers.some(({ id }) => id === job.worker_id)) await this.end(job, 'lost');
    }
    const queueNames = new Set(workers.flatMap((worker) => worker.queueNames));
    for (const scan of scans) {
      const needed = await this.neededBy(scan);
      if (await this.canBeOffered(scan, queueNames)) await this.offer(scan, needed, scans);
    }
  }

  /** The parts that need a process. A scan or part that has lost its process is requeued first. */
  private async neededBy(scan: QueuedScan): Promise<number[]> {
    if (scan.status === 'pending') return [WHOLE];
    if (!isSplit(scan.runner)) {
      if (!isSilent(scan)) return [];
      await this.lose(scan.id, WHOLE);
      await recoverScan(this.store, scan);
      return [];
    }
    const { waiting, lost, isOver } = await reviewParts(this.db, scan);
    for (const part of lost) await this.lose(scan.id, part);
    return isOver ? [WHOLE] : waiting;
  }

  private async canBeOffered(
    { id, status, reason, queueName }: QueuedScan,
    queueNames: ReadonlySet<string>,
  ): Promise<boolean> {
    const obstacle = queueNames.has(queueName)
      ? null
      : `Waiting for a worker${queueName === DEFAULT_LABEL || queueName === SERVER_QUEUE ? '' : ` labelled ${queueName}`}`;
    if (status === 'pending' && reason !== obstacle)
      await this.db
        .updateTable('scans')
        .set({ reason: obstacle })
        .where((eb) => eb.and({ id, status }))
        .execute();
    return obstacle === null;
  }

  private async offer(
    { id, queueName, started_by }: QueuedScan,
    needed: readonly number[],
    all: readonly QueuedScan[],
  ): Promise<void> {
    const own = new Set(
      all
        .filter((scan) => scan.started_by === started_by && scan.queueName === queueName)
        .map((scan) => scan.id),
    );
    for (const part of needed) {
      const job = this.jobOf(id, part);
      const isStale = job?.job_id && (job.lane !== queueName || job.offered_at < fromNow(-STALE_MS));
      if (isStale) await this.end(job, job.worker_id && job.lane === queueName ? 'lost' : 'returned');
      if (job?.job_id) continue;
      const attempts = job?.attempts ?? 0;
      if (attempts >= MAX_ATTEMPTS) return failScan(this.db, id, `${PROCESS_LOST}, ${attempts} times`);

      const live = this.jobs.filter((each) => each.job_id && own.has(each.scan_id));
      if (live.filter(({ worker_id }) => worker_id === null).length >= OFFERS_PER_USER) return;
      // The user with the fewest jobs comes first, so that one user's batch does not hold up the rest.
      await offerScanJob(
        this.db,
        this.queues,
        { scan_id: id, part },
        { queueName, priority: -live.length, attempts },
      );
      this.jobs.push({
        scan_id: id,
        part,
        attempts,
        lane: queueName,
        job_id: 'offered',
        worker_id: null,
        offered_at: now(),
      });
    }
  }

  private jobOf(scanId: string, part: number): ScanJobRow | undefined {
    return this.jobs.find((job) => job.scan_id === scanId && job.part === part);
  }

  private async lose(scanId: string, part: number): Promise<void> {
    const job = this.jobOf(scanId, part);
    if (job?.worker_id) await this.end(job, 'lost');
  }

  /** Its scan is offered again in a later round, which reads the row anew. */
  private end(job: ScanJobRow, outcome: ScanJobOutcome): Promise<void> {
    return endScanJob(this.db, this.queues, job, outcome);
  }
}

/** Running scans come first, so that they finish before more start. */
async function queuedScans(db: Database) {
  const rows = await db
    .selectFrom('scans')
    .innerJoin('projects', 'projects.id', 'project_id')
    .select([
      'scans.id',
      'status',
      'reason',
      'runner',
      'heartbeat_at',
      'started_by',
      'cancel_requested_at',
      'lane',
      'rules',
    ])
    .where('status', 'in', ACTIVE_STATUSES)
    .where('is_queued', '=', 1)
    .orderBy('status', 'desc')
    .orderBy('scans.created_at')
    .execute();
  return rows.map(({ rules, lane, ...scan }) => ({
    ...scan,
    queueName: lane ?? queueNameOf(projectRulesSchema.parse(JSON.parse(rules))),
  }));
}
