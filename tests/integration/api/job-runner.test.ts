import { describe, expect, test } from 'vitest';
import { JobRunner } from '../../../src/core/api/jobs/runner.js';
import { openStore } from '../../../src/core/api/open-store.js';
import type { JobHandler, JobKind } from '../../../src/core/platform/jobs/job.js';
import { cancelJob, claimJob, enqueueJob } from '../../../src/core/platform/jobs/timetable.js';
import { fromNow } from '../../../src/core/platform/store/sql.js';
import { sleep } from '../../../src/core/shared/support/abort.js';
import { atEnd, scratchFolder, waitFor } from '../../support/resources.js';
import { DATABASES } from '../../support/server.js';

const KIND = 'chore' as JobKind;

describe.for(DATABASES)('jobs on $engine', ({ isMissing, url }) => {
  const it = test.skipIf(isMissing());

  /** Three runners, each with a connection of its own. */
  async function runners(job: JobHandler) {
    const options = { home: scratchFolder(), databaseUrl: await url() };
    const errors: unknown[] = [];
    const stores = [await openStore(options), await openStore(options), await openStore(options)];
    const stop = new AbortController();
    const jobs = { [KIND]: async () => job };
    const runs = stores.map((store) =>
      new JobRunner(store, { signal: stop.signal, onError: (error) => errors.push(error), jobs }).run(),
    );
    atEnd(async () => {
      stop.abort();
      await Promise.all(runs);
      await Promise.all(stores.map((store) => store.close()));
    });
    const { db } = stores[0]!;
    const rows = () => db.selectFrom('duties').selectAll().execute();
    return { db, errors, rows, done: () => waitFor('the jobs', async () => (await rows()).length === 0) };
  }

  it('each runs once, whoever else is looking, and not before its time', async () => {
    const ran: string[] = [];
    const { db, rows } = await runners(async (_, subject) => {
      ran.push(subject);
      return null;
    });
    const subjects = Array.from({ length: 50 }, (_, index) => `s${index}`);
    await enqueueJob(db, KIND, 'later', fromNow(3_600_000));
    for (const subject of subjects) await enqueueJob(db, KIND, subject);
    await waitFor('all but one', async () => (await rows()).length === 1);
    expect(ran.sort()).toEqual(subjects.sort());
  });

  it('a job enqueued during its run runs again', async () => {
    let runs = 0;
    const { db, done } = await runners(async ({ store }, subject) => {
      if (++runs === 1) await enqueueJob(store.db, KIND, subject);
      return null;
    });
    await enqueueJob(db, KIND, 'a');
    await done();
    expect(runs).toBe(2);
  });

  it('the job of a dead process is taken over, and one that fails is put off', async () => {
    const { db, errors, rows } = await runners(() => Promise.reject(new Error('broken')));
    await db.transaction().execute(async (trx) => {
      await enqueueJob(trx, KIND, 'a');
      expect(await claimJob(trx, { kind: KIND, subject: 'a' }, 'dead')).toBe(true);
      expect(await claimJob(trx, { kind: KIND, subject: 'a' }, 'second')).toBe(false);
      await trx
        .updateTable('duties')
        .set({ lease_until: fromNow(-1) })
        .execute();
    });
    const [row] = await waitFor('the release', async () => ((await rows())[0]!.due_at ? rows() : undefined));
    expect(row!.due_at! > fromNow(30_000)).toBe(true);
    expect(errors).toEqual([new Error('broken')]);
  });

  it('a run is aborted when its job is cancelled', async () => {
    let seen: AbortSignal | undefined;
    const { db, rows } = await runners(async ({ signal }) => {
      seen = signal;
      await sleep(60_000, signal);
      return null;
    });
    await enqueueJob(db, KIND, 'a');
    await waitFor('the run', () => seen);
    await cancelJob(db, KIND, 'a');
    await waitFor('the abort', () => seen!.aborted);
    expect(await rows()).toEqual([]);
  });
});
