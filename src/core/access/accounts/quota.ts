import type { Database } from '../../platform/store/sql.js';
import { MONTHLY_TARGETS } from '../../shared/catalogue/plans.js';
import type { Usage } from '../../shared/contracts/account.js';
import { ParapetError } from '../../shared/support/errors.js';
import { plural } from '../../shared/support/text.js';
import { type Actor, isAtFolder } from './actor.js';
import { readCounter, spend } from './counters.js';

/** The largest integer that both databases hold. */
const UNLIMITED = 2 ** 31 - 1;

/** Usage has its own counter, so deleting a scan refunds nothing. */
export async function usageOf(db: Database, { id, tier }: Pick<Actor, 'id' | 'tier'>): Promise<Usage> {
  const used = (await readCounter(db, keyOfUsage(id)))?.count ?? 0;
  return { used, limit: MONTHLY_TARGETS[tier], resets_at: startOfNextMonth() };
}

export async function countTargets(db: Database, actor: Actor, targets: number): Promise<void> {
  if (isAtFolder(actor)) return;
  const limit = MONTHLY_TARGETS[actor.tier] ?? UNLIMITED;
  if (await spend(db, { key: keyOfUsage(actor.id), limit, resetsAt: startOfNextMonth() }, targets)) return;

  const { used, resets_at } = await usageOf(db, actor);
  throw new ParapetError(
    `Monthly Limit Reached: The ${actor.tier} tier covers ${plural(limit, 'target')} a month. You have used ${used}, ` +
      `and this scan has ${targets}. The count starts anew on ${resets_at.slice(0, 10)}, or upgrade your subscription.`,
    'quota',
  );
}

function keyOfUsage(userId: string): string {
  return `targets by ${userId}`;
}

function startOfNextMonth(): string {
  const today = new Date();
  return new Date(Date.UTC(today.getUTCFullYear(), today.getUTCMonth() + 1)).toISOString();
}
