import type { ImportSummary } from '../../shared/contracts/report.js';
import type { Claim, Contents } from '../formats/import/record.js';
import { underKnownNames } from './aliases.js';
import { FingerprintFilter } from './fingerprint-filter.js';
import type { ImportLock } from './lock.js';
import { supersededAmong } from './recency.js';
import { Routes } from './routes.js';
import { stageClaims } from './stage-claims.js';
import { type Keyed, stageObservations, withKey } from './stage-observations.js';

/** Claims and observations in one transaction, which keeps other writers waiting for a moment only. */
const BATCH_SIZE = 4000;

export type Tally = Omit<ImportSummary, 'format'>;

/** Stores an import's records in batches, and counts each as new or merged. */
export class Stager {
  readonly tally: Tally = { records: 0, new: 0, merged: 0, skipped: 0 };
  /** The fingerprints that skipped records claimed. */
  readonly setAside = new Set<string>();
  /** How many findings a later report showed to be gone before they were added. */
  superseded = 0;
  private pending: { claims: readonly Claim[]; observations: Keyed[]; isRecord: boolean }[] = [];
  private skipped: Claim[] = [];
  private size = 0;
  private readonly staged = new FingerprintFilter();

  private readonly routes: Routes;

  constructor(private readonly lock: ImportLock) {
    this.routes = new Routes(lock.projectId);
  }

  get isFull(): boolean {
    return this.size >= BATCH_SIZE;
  }

  add({ claims = [], observations = [] }: Contents, isRecord: boolean): void {
    this.pending.push({ claims, observations: observations.map(withKey), isRecord });
    this.size += Math.max(1, claims.length, observations.length);
    if (isRecord) this.tally.records++;
  }

  skip({ claims = [] }: Contents): void {
    for (const claim of claims) this.skipped.push(claim);
    this.size += Math.max(1, claims.length);
    this.tally.records++;
    this.tally.skipped++;
  }

  async flush(): Promise<void> {
    const { lock, pending, skipped } = this;
    [this.pending, this.skipped, this.size] = [[], [], 0];
    await lock.write(async (trx) => {
      const given = pending.flatMap((each) => each.claims);
      await this.routes.apply(trx, skipped.concat(given));
      for (const { flaw } of await underKnownNames(trx, lock, skipped)) this.setAside.add(flaw.fingerprint);
      const claims = await underKnownNames(trx, lock, given);
      const superseded = await supersededAmong(trx, lock, claims);
      this.superseded += superseded.size;
      const current = claims.filter((claim) => !superseded.has(claim));
      const newFindings = await stageClaims(trx, lock, current, this.staged);
      const newObservations = await stageObservations(
        trx,
        lock,
        pending.flatMap((each) => each.observations),
      );

      // A record is new if it is the first to bring any finding or port that the project lacked.
      const gone = new Set([...superseded].map(({ flaw }) => flaw.fingerprint));
      for (const { claims: own, observations, isRecord } of pending) {
        let isFirst = false;
        for (const { flaw } of own) isFirst = newFindings.delete(flaw.fingerprint) || isFirst;
        for (const [key] of observations) isFirst = newObservations.delete(key) || isFirst;
        const isGone = own.length > 0 && own.every(({ flaw }) => gone.has(flaw.fingerprint));
        if (isRecord) this.tally[isFirst ? 'new' : isGone ? 'skipped' : 'merged']++;
      }
    });
  }
}
