import { setTimeout as delay } from 'node:timers/promises';
import type { Actor } from '../../core/access/accounts/actor.js';
import { listChanges, type Standing, standingOf } from '../../core/features/changes/list.js';
import { changesSince, SETTLE_MS } from '../../core/platform/store/changes/change-log.js';
import { clockMs } from '../../core/platform/store/clock.js';
import { type Database, now } from '../../core/platform/store/sql.js';
import { KEEP_ALIVE_MS } from '../../core/shared/contracts/api/index.js';
import type { ChangeList } from '../../core/shared/contracts/changes.js';
import { onAbort } from '../../core/shared/support/abort.js';
import { Alarm } from '../../core/shared/support/alarm.js';

const POLL_MS = 200;

interface Follower {
  alarm: Alarm;
  standing?: Standing;
}

/** Reads the change log once for all of a server's streams, and wakes only those whom a change concerns. */
export class ChangeFeed {
  private readonly followers = new Set<Follower>();
  private isPolling = false;

  constructor(private readonly db: Database) {}

  /** The caller is looked up again for each list, so one who has lost a project hears no more of it. */
  async *follow(
    first: ChangeList,
    findActor: () => Promise<Actor | undefined>,
    signal: AbortSignal,
  ): AsyncGenerator<ChangeList> {
    const follower: Follower = { alarm: new Alarm() };
    onAbort(signal, () => follower.alarm.ring());
    this.followers.add(follower);
    try {
      if (!this.isPolling) void this.poll();
      yield first;
      for (let { cursor } = first; !signal.aborted; await follower.alarm.wait(KEEP_ALIVE_MS)) {
        // Until the standing is known, any change may concern it.
        follower.standing = undefined;
        const actor = await findActor();
        if (!actor) return yield { changes: [{ topic: 'account', project_id: null, at: now() }], cursor };
        follower.standing = await standingOf(this.db, actor);
        const list = await listChanges(this.db, follower.standing, cursor);
        cursor = list.cursor;
        yield list;
      }
    } finally {
      this.followers.delete(follower);
    }
  }

  private async poll(): Promise<void> {
    this.isPolling = true;
    let known = new Set<string>();
    for (let readAt = clockMs(); this.followers.size > 0; await delay(POLL_MS, undefined, { ref: false })) {
      const time = clockMs();
      // After an outage, the next read covers the gap.
      const changes = await changesSince(this.db, Math.min(readAt, time) - SETTLE_MS).catch(() => undefined);
      if (!changes) continue;
      const fresh = changes.filter((change) => !known.has(JSON.stringify(change)));
      for (const { alarm, standing } of this.followers)
        if (fresh.some((change) => standing?.hears(change) ?? true)) alarm.ring();
      known = new Set(changes.map((change) => JSON.stringify(change)));
      readAt = time;
    }
    this.isPolling = false;
  }
}
