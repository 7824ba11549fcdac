import ipaddr from 'ipaddr.js';
import { LIMIT_KEYS, type ServerSettings } from '../../platform/settings/server-keys.js';
import { readSettings } from '../../platform/settings/settings.js';
import { type Database, fromNow, keyOf } from '../../platform/store/sql.js';
import {
  ADMIN_RATE_FACTOR,
  RATE_ACTIONS,
  RATE_WINDOW_MS,
  type RateAction,
  rateLimitMessage,
  SUSPICION,
} from '../../shared/catalogue/rate-limits.js';
import type { SecurityState } from '../../shared/contracts/account.js';
import { RateLimitError } from '../../shared/support/errors.js';
import { pluck } from '../../shared/support/objects.js';
import { type Actor, isAtFolder } from './actor.js';
import { type Budget, readCounter, refund, spend } from './counters.js';

/** The limits for one account from all sources, and one source on all accounts, as a multiple of the limit for one pair. */
const WIDER_LOGIN_FACTOR = 4;

/** Counts an action towards its hourly limit, or refuses it. */
export async function countAction(db: Database, actor: Actor, action: RateAction): Promise<void> {
  if (!isAtFolder(actor)) await spendOrRefuse(db, action, budgetOf(actor, action, await readSettings(db)));
}

export async function countAnonymousAction(db: Database, source: string, action: RateAction): Promise<void> {
  const limit = (await readSettings(db))[LIMIT_KEYS[action]];
  await spendOrRefuse(db, action, hourly(`${action} from ${networkOf(source)}`, limit));
}

/**
 * Counts a sign-in attempt as failed before it is checked, so that parallel guesses gain nothing. An admin's limit is
 * not doubled, which would reveal the role.
 * @returns A function that refunds the attempt.
 */
export async function countAttempt(
  db: Database,
  account: string,
  source: string,
): Promise<() => Promise<void>> {
  const limit = (await readSettings(db)).limit_login;
  const budgets = [
    hourly(loginKey(account, source), limit),
    hourly(`login as ${keyOf(account)}`, limit * WIDER_LOGIN_FACTOR),
    hourly(`login from ${networkOf(source)}`, limit * WIDER_LOGIN_FACTOR),
  ];
  await db.transaction().execute(async (trx) => {
    for (const budget of budgets) await spendOrRefuse(trx, 'login', budget);
  });
  return () => refund(db, pluck(budgets, 'key'));
}

/** Clears the failed attempts after a recovery, so that they do not lock the user out. */
export async function clearAttempts(db: Database, account: string): Promise<void> {
  const start = `login as ${keyOf(account)}`;
  await db
    .deleteFrom('counters')
    .where((eb) => eb(eb.fn('substr', ['key', eb.lit(1), eb.lit(start.length)]), '=', start))
    .execute();
}

export async function securityStateOf(db: Database, actor: Actor): Promise<SecurityState> {
  const settings = await readSettings(db);
  const counters: SecurityState['counters'] = [];
  let isSuspicious = false;
  for (const action of isAtFolder(actor) ? [] : RATE_ACTIONS) {
    const { key, limit } = budgetOf(actor, action, settings);
    const counter = await readCounter(db, key);
    counters.push({ action, count: counter?.count ?? 0, limit, resets_at: counter?.resets_at ?? null });
    // Bulk triage is normal work, not a sign of abuse.
    if (action !== 'triage') isSuspicious ||= (counter?.flagged_at ?? '') > fromNow(-SUSPICION.lastsMs);
  }
  return {
    session_expired: false,
    rate_limited: counters.some(({ count, limit }) => count >= limit),
    suspicious_activity: isSuspicious,
    expires_at: 'expiresAt' in actor.credential ? actor.credential.expiresAt : null,
    counters,
  };
}

function budgetOf(
  { id, name, role, source, credential }: Actor,
  action: RateAction,
  settings: ServerSettings,
): Budget {
  const usual = settings[LIMIT_KEYS[action]];
  if (action === 'login') return hourly(loginKey(name, source ?? ''), usual);
  const own = credential.kind === 'token' ? credential.limits[action] : undefined;
  if (credential.kind === 'token' && own !== undefined)
    return hourly(`${action} by token ${credential.id}`, own);
  return hourly(`${action} by ${id}`, role === 'admin' ? usual * ADMIN_RATE_FACTOR : usual);
}

function hourly(key: string, limit: number): Budget {
  return { key, limit, resetsAt: fromNow(RATE_WINDOW_MS) };
}

function loginKey(account: string, source: string): string {
  return `login as ${keyOf(account)} from ${networkOf(source)}`;
}

/** One IPv6 host can use any address of its /64. */
function networkOf(source: string): string {
  if (!ipaddr.isValid(source)) return keyOf(source);
  const address = ipaddr.process(source);
  return address instanceof ipaddr.IPv6 ? address.parts.slice(0, 4).join(':') : address.toString();
}

async function spendOrRefuse(db: Database, action: RateAction, budget: Budget): Promise<void> {
  if (await spend(db, budget)) return;
  const resetsAt = (await readCounter(db, budget.key))?.resets_at ?? budget.resetsAt;
  const seconds = Math.max(1, Math.ceil((Date.parse(resetsAt) - Date.now()) / 1000));
  throw new RateLimitError(rateLimitMessage(action), seconds);
}
