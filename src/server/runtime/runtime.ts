import { resolve } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import type { FastifyBaseLogger } from 'fastify';
import { forgetExpired } from '../../core/access/accounts/authenticate.js';
import { openStore } from '../../core/api/open-store.js';
import { type PracticeSite, startPracticeSite } from '../../core/features/demo/site.js';
import { needsRetention } from '../../core/features/retention/job.js';
import { type CallbackAddress, parseCallback } from '../../core/platform/callbacks/address.js';
import { type Relay, startRelay } from '../../core/platform/callbacks/relay.js';
import { enqueueJob } from '../../core/platform/jobs/timetable.js';
import { readServing, type Serving, saveServing } from '../../core/platform/settings/settings.js';
import { homeFolder } from '../../core/platform/store/home.js';
import type { Store } from '../../core/platform/store/store.js';
import type { Dispatcher } from '../../core/results/scans/dispatcher.js';
import { HOUR_MS } from '../../core/shared/catalogue/units.js';
import { DEFAULT_LABEL } from '../../core/shared/contracts/worker.js';
import { ParapetError } from '../../core/shared/support/errors.js';
import { HeavyCalls } from '../processes/heavy-calls.js';
import { JobSupervisor } from '../processes/job-supervisor.js';
import { ProcessDispatcher } from '../processes/process-dispatcher.js';
import { QueueDispatcher } from '../processes/queue-dispatcher.js';
import type { Parent } from '../processes/spawn.js';
import type { ParapetOptions } from './options.js';

const TIDY_EVERY_MS = HOUR_MS;

/** All that a server keeps running beside its routes. */
export class Runtime {
  readonly dispatcher: Dispatcher;
  readonly heavyCalls: HeavyCalls;
  private readonly jobs: JobSupervisor;
  private readonly closer = new AbortController();
  private readonly deferred = new Set<Promise<void>>();
  private started: Promise<Serving> | undefined;
  private practiceSite: PracticeSite | undefined;
  private relay: Relay | undefined;
  private tidying: NodeJS.Timeout | undefined;

  static async open(options: ParapetOptions, log: FastifyBaseLogger): Promise<Runtime> {
    const storage = {
      home: resolve(options.home ?? homeFolder()),
      databaseUrl: options.databaseUrl ?? process.env.PARAPET_DATABASE_URL ?? '',
    };
    if (options.runsScans === false && !storage.databaseUrl)
      throw new ParapetError(
        'Only on PostgreSQL can a server leave its scans to workers. Set PARAPET_DATABASE_URL.',
      );
    const callback = parseCallback(options.callback, options.callbackZone);
    return new Runtime(await openStore(storage), { storage, log }, options.runsScans ?? true, callback);
  }

  private constructor(
    readonly store: Store,
    private readonly parent: Parent,
    runsScans: boolean,
    private readonly callback: CallbackAddress | null,
  ) {
    const post = { labels: runsScans ? [DEFAULT_LABEL] : [], isServer: true };
    this.dispatcher =
      store.engine === 'postgres'
        ? new QueueDispatcher(store, parent, post)
        : new ProcessDispatcher(store, parent);
    this.jobs = new JobSupervisor(store.db, parent);
    this.heavyCalls = new HeavyCalls(parent, (scanId) => this.dispatcher.dispatch(scanId));
  }

  /** Aborts when the server begins to close. */
  get closing(): AbortSignal {
    return this.closer.signal;
  }

  /** Called only once the server listens: a server whose port is taken must not take over the queue. */
  start(describe: () => Omit<Serving, 'practiceOrigins'>): Promise<Serving> {
    this.started ??= this.begin(describe()).catch((error: unknown) => {
      this.started = undefined;
      throw error;
    });
    return this.started;
  }

  defer(work: () => Promise<void>): void {
    const done: Promise<void> = delay(0)
      .then(work)
      .catch((err: unknown) => this.parent.log.error({ err }, 'Work in the background failed'))
      .finally(() => this.deferred.delete(done));
    this.deferred.add(done);
  }

  beginClosing(): void {
    this.closer.abort();
  }

  async close(): Promise<void> {
    this.beginClosing();
    await this.started?.catch(() => {});
    clearInterval(this.tidying);
    await Promise.all([
      this.dispatcher.close(),
      this.jobs.close(),
      this.heavyCalls.close(),
      ...this.deferred,
    ]);
    this.practiceSite?.close();
    await this.relay?.close();
    await this.store.close();
  }

  private async begin(site: Omit<Serving, 'practiceOrigins'>): Promise<Serving> {
    const { db } = this.store;
    // The practice site reuses its ports, so that its findings keep their fingerprints and can be retested.
    this.practiceSite ??= await startPracticeSite((await readServing(db))?.practiceOrigins);
    const serving = { ...site, practiceOrigins: this.practiceSite.origins };
    await saveServing(db, serving);
    if (this.callback) this.relay ??= await startRelay(this.store, this.callback, { isServer: true });
    await this.dispatcher.start();
    this.jobs.start();

    const tidy = (): void => this.defer(() => this.tidy());
    this.tidying = setInterval(tidy, TIDY_EVERY_MS).unref();
    tidy();
    return serving;
  }

  private async tidy(): Promise<void> {
    await forgetExpired(this.store.db);
    await this.heavyCalls.sweep();
    if (await needsRetention(this.store.db)) await enqueueJob(this.store.db, 'retention', '');
  }
}
