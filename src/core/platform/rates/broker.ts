import { setTimeout as delay } from 'node:timers/promises';
import * as z from 'zod';
import { Alarm } from '../../shared/support/alarm.js';
import { newId } from '../../shared/support/text.js';
import { type Pacer, ticketsOf } from '../net/pacer.js';
import { type Broker, setBroker } from '../net/pacing.js';
import { clockMs } from '../store/clock.js';
import { type Database, fromNow, now } from '../store/sql.js';
import { grantOf, type Share } from './grant.js';

const ROUND_MS = 250;
/** A sweep finds new hosts constantly, so their claims are batched. */
const MIN_ROUND_MS = 10;
const LEASE_MS = 5000;
/** How long a request that is on its way may still count at its host. */
const TAIL_MS = 1400;
/** A host stays claimed over a pause this short. */
const LINGER_MS = 3000;

const sharesSchema = z.record(z.string(), z.tuple([z.number().nullable(), z.number()]));

interface Claim {
  pacer: Pacer;
  rate: number;
  usedAt: number;
  /** The rate that this process has announced to the others. */
  sought: number;
  /** The rate that may be used. */
  granted: number;
}

/**
 * Divides each host's rate among the processes on one database. A process writes the rate that it wants, reads the
 * others' shares, and uses only what fits. If two claim too much at once, at least one notices, without a lock.
 */
class RateBroker implements Broker {
  private readonly id = newId();
  /** The databases of the scans that run in this process. The first is used. */
  private readonly databases: Database[] = [];
  private readonly claims = new Map<string, Claim>();
  private readonly alarm = new Alarm();
  private others = new Map<string, Share[]>();
  private validUntil = 0;
  private isOnRecord = false;
  private rounds: { stop: AbortController; ended: Promise<void> } | undefined;

  async share<Result>(db: Database, work: () => Promise<Result>): Promise<Result> {
    if (this.databases.push(db) === 1) {
      const [stop, earlier] = [new AbortController(), this.rounds?.ended ?? Promise.resolve()];
      this.rounds = { stop, ended: earlier.then(() => this.keepUp(db, stop.signal)) };
    }
    try {
      return await work();
    } finally {
      this.databases.splice(this.databases.indexOf(db), 1);
      if (this.databases.length === 0) {
        this.rounds?.stop.abort();
        this.alarm.ring();
        // Waits for the last round, since the scan's store may be closed next.
        await this.rounds?.ended;
      }
    }
  }

  allowanceOf(key: string, pacer: Pacer): number {
    if (this.databases.length === 0) return Number.POSITIVE_INFINITY;
    const [rate, usedAt] = [pacer.askedRate, performance.now()];
    const claim = this.claims.get(key);
    if (claim) Object.assign(claim, { pacer, rate, usedAt });
    else {
      this.claims.set(key, { pacer, rate, usedAt, sought: 0, granted: 0 });
      this.alarm.ring();
    }
    return claim && usedAt < this.validUntil ? claim.granted : 0;
  }

  private async keepUp(first: Database, signal: AbortSignal): Promise<void> {
    let db = first;
    while (!signal.aborted) {
      db = this.databases[0] ?? db;
      // Without the database the grants run out, and the scan waits.
      if (this.claims.size > 0)
        await this.round(db).then(
          () => delay(MIN_ROUND_MS),
          () => delay(ROUND_MS),
        );
      await this.alarm.wait(ROUND_MS);
    }
    await this.leave(db).catch(() => {});
  }

  private async round(db: Database): Promise<void> {
    const startedAt = performance.now();
    const shares: Record<string, [number, number]> = {};
    for (const [key, claim] of this.claims) {
      if (!claim.pacer.isIdle) claim.usedAt = startedAt;
      if (startedAt - claim.usedAt > LINGER_MS) {
        this.claims.delete(key);
        continue;
      }
      const rate = this.grant(key, claim);
      claim.granted = Math.min(claim.granted, rate);
      claim.sought = rate;
      shares[key] = [claim.rate, Math.max(rate > 0 ? ticketsOf(rate) : 0, claim.pacer.ticketsInUse)];
    }
    this.isOnRecord = true;
    await this.write(db, shares, LEASE_MS);
    await this.read(db);

    this.validUntil = startedAt + LEASE_MS - TAIL_MS;
    for (const [key, claim] of this.claims) {
      claim.granted = Math.min(claim.sought, this.grant(key, claim));
      claim.pacer.admit();
    }
  }

  private grant(key: string, { rate }: Claim): number {
    return grantOf({ holder: this.id, rate }, this.others.get(key) ?? [], clockMs());
  }

  /** Releases this process's shares. Its last requests still count for a moment. */
  private async leave(db: Database): Promise<void> {
    const claims = [...this.claims];
    this.claims.clear();
    this.others.clear();
    // Any pacer that is still waiting belongs to no scan, and returns to its own rate.
    for (const [, { pacer }] of claims) pacer.admit();
    if (!this.isOnRecord) return;
    this.isOnRecord = false;
    await db.deleteFrom('rate_shares').where('expires_at', '<', now()).execute();
    await this.write(
      db,
      Object.fromEntries(claims.map(([key, { pacer }]) => [key, [null, pacer.ticketsInUse]])),
      TAIL_MS,
    );
  }

  private async write(db: Database, shares: z.infer<typeof sharesSchema>, forMs: number): Promise<void> {
    const row = { shares: JSON.stringify(shares), expires_at: fromNow(forMs) };
    await db
      .insertInto('rate_shares')
      .values({ id: this.id, ...row })
      .onConflict((conflict) => conflict.column('id').doUpdateSet(row))
      .execute();
  }

  private async read(db: Database): Promise<void> {
    const rows = await db
      .selectFrom('rate_shares')
      .select(['id', 'shares'])
      .where('id', '<>', this.id)
      .where('expires_at', '>=', now())
      .execute();
    this.others = new Map();
    for (const { id: holder, shares } of rows) {
      for (const [key, [rate, tickets]] of Object.entries(sharesSchema.parse(JSON.parse(shares))))
        this.others.set(key, [...(this.others.get(key) ?? []), { holder, rate, tickets }]);
    }
  }
}

const broker = new RateBroker();

/** While the work lasts, this process keeps each host's rate together with the others on the database. */
export function sharingRates<Result>(db: Database, work: () => Promise<Result>): Promise<Result> {
  setBroker(broker);
  return broker.share(db, work);
}
