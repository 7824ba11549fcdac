import { countOf } from '../../platform/store/paging.js';
import { type Database, now } from '../../platform/store/sql.js';
import type { ScanPartRow, SplitRow } from '../../platform/store/worker-tables.js';
import { Part } from '../../scanner/engine/part.js';
import type { Plan } from '../../scanner/engine/plan.js';
import type { ScanStop } from '../../scanner/engine/stop.js';
import type { Progress } from '../../shared/contracts/scan.js';
import { groupBy } from '../../shared/support/group.js';
import { type ClaimedRun, leaseOf, wholeRun } from '../scans/claim.js';
import { commitBatch, LeaseLostError } from '../scans/commit.js';
import { progressOf } from '../scans/queries.js';
import { newRunner } from '../scans/runner.js';
import { withoutRepeats, withoutSightingsOfOthers } from './merge-batch.js';
import { spentMsOf, splitOf, stopOf } from './split.js';

/** Claims one part of a split scan. */
export async function claimPart(
  db: Database,
  split: SplitRow,
  index: number,
  plan: Plan,
): Promise<ClaimedRun> {
  const lease = leaseOf(split.scan_id, plan, split.runner);
  const runner = newRunner();
  const key = { scan_id: split.scan_id, part: index };
  const stop = await db.transaction().execute(async (trx) => {
    const { stop } = await lockSplit(trx, split);
    // A part's clock goes on from the others', so that time in which none of them ran is not counted.
    const parts = await progressOfParts(trx, split);
    const progress = JSON.stringify({ ...parts[index], elapsed_ms: longestMsOf(parts) });
    await changePart(
      trx,
      { ...key, status: 'pending' },
      { status: 'running', runner, heartbeat_at: now(), progress },
    );
    return stop;
  });
  const aliases = new Map<string, string>();

  return {
    lease,
    stop,
    part: new Part(plan, index, split.parts),
    spentMs: spentMsOf(split),
    beat: () => changePart(db, { ...key, runner }, { heartbeat_at: now() }),

    async lastCommitAt() {
      const part = db
        .selectFrom('scan_parts')
        .select('heartbeat_at')
        .where((eb) => eb.and(key));
      return (await part.forUpdate().executeTakeFirst())?.heartbeat_at;
    },

    commit: ({ batch, progress, ending, stop: ownStop, at }) =>
      db.transaction().execute(async (trx) => {
        const { current, stop: sharedStop } = await lockSplit(trx, split);
        await changePart(
          trx,
          { ...key, runner },
          {
            heartbeat_at: at,
            progress: JSON.stringify(progress),
            ...(ending && { status: 'done', runner: null }),
          },
        );

        const announced = new Set<string>(JSON.parse(current.announced));
        const merged = await withoutSightingsOfOthers(
          trx,
          split.scan_id,
          withoutRepeats(batch, announced),
          aliases,
        );
        const stop =
          current.stop ?? (ownStop ? JSON.stringify({ kind: ownStop.kind, message: ownStop.message }) : null);
        const shared = { announced: JSON.stringify([...announced]), stop };
        if (shared.announced !== current.announced || stop !== current.stop)
          await trx.updateTable('scan_splits').set(shared).where('scan_id', '=', split.scan_id).execute();
        await commitBatch(trx, lease, merged, await progressOfAll(trx, current), undefined, at);
        return sharedStop;
      }),
  };
}

/** Takes the scan back from its parts, once all of them are over. */
export function claimClosing(db: Database, split: SplitRow, plan: Plan): Promise<ClaimedRun> {
  const lease = leaseOf(split.scan_id, plan, newRunner());
  return db.transaction().execute(async (trx) => {
    const { current, stop } = await lockSplit(trx, split);
    const unfinished = trx
      .selectFrom('scan_parts')
      .where('scan_id', '=', split.scan_id)
      .where('status', '<>', 'done');
    if ((await countOf(unfinished)) > 0) throw new LeaseLostError();
    await trx
      .updateTable('scans')
      .set({ runner: lease.runner, heartbeat_at: now() })
      .where('id', '=', split.scan_id)
      .execute();
    await trx.deleteFrom('scan_splits').where('scan_id', '=', split.scan_id).execute();

    const whole = wholeRun(db, lease);
    return {
      ...whole,
      stop,
      isClosing: true,
      spentMs: spentMsOf(current),
      commit: (commit) =>
        whole.commit({
          ...commit,
          batch: withoutRepeats(commit.batch, new Set(JSON.parse(current.announced))),
        }),
    };
  });
}

/** The parts of a scan write one after the other, each holding the scan's row. */
async function lockSplit(
  trx: Database,
  { scan_id, runner }: SplitRow,
): Promise<{ current: SplitRow; stop: ScanStop | undefined }> {
  const scan = await trx
    .updateTable('scans')
    .set({ runner })
    .where((eb) => eb.and({ id: scan_id, runner }))
    .returning('cancel_requested_at')
    .executeTakeFirst();
  const current = scan && (await splitOf(trx, scan_id));
  if (!scan || !current) throw new LeaseLostError();
  return { current, stop: stopOf(current, scan.cancel_requested_at) };
}

async function changePart(
  trx: Database,
  where: Partial<ScanPartRow>,
  change: Partial<ScanPartRow>,
): Promise<void> {
  const changed = await trx
    .updateTable('scan_parts')
    .set(change)
    .where((eb) => eb.and(where))
    .returning('part')
    .executeTakeFirst();
  if (!changed) throw new LeaseLostError();
}

async function progressOfParts(trx: Database, { scan_id }: SplitRow): Promise<Progress[]> {
  const parts = trx.selectFrom('scan_parts').select('progress').where('scan_id', '=', scan_id);
  return (await parts.orderBy('part').execute()).map(progressOf);
}

function longestMsOf(parts: readonly Progress[]): number {
  return Math.max(0, ...parts.map(({ elapsed_ms }) => elapsed_ms));
}

async function progressOfAll(trx: Database, split: SplitRow): Promise<Progress> {
  const parts = await progressOfParts(trx, split);
  const sumOf = <Item>(items: readonly Item[], count: (item: Item) => number): number =>
    items.reduce((sum, item) => sum + count(item), 0);
  const steps = groupBy(
    parts.flatMap((part) => part.steps),
    ({ id }) => id,
  );
  return {
    requests: sumOf(parts, ({ requests }) => requests),
    connects: sumOf(parts, ({ connects }) => connects),
    elapsed_ms: split.elapsed_before + longestMsOf(parts),
    left_ms: Math.max(0, ...parts.map(({ left_ms }) => left_ms ?? 0)) || null,
    steps: [...steps].map(([id, shares]) => ({
      id,
      done: sumOf(shares, ({ done }) => done),
      total: sumOf(shares, ({ total }) => total),
    })),
  };
}
