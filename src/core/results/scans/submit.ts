import { audit } from '../../access/accounts/audit.js';
import { countTargets } from '../../access/accounts/quota.js';
import { countAction } from '../../access/accounts/rate-limits.js';
import { ensureProject } from '../../access/projects/projects.js';
import type { Database } from '../../platform/store/sql.js';
import type { Store } from '../../platform/store/store.js';
import type { Plan } from '../../scanner/engine/plan.js';
import { subjectsOf } from '../../scanner/engine/plan.js';
import { redactorOf } from '../../scanner/engine/plan-gate.js';
import { DEMO_PROJECT } from '../../shared/catalogue/projects.js';
import { listSome } from '../../shared/support/text.js';
import { authorizedPlan } from './authorize.js';
import { createScan } from './lifecycle.js';
import type { RequestWithApps } from './plan-apps.js';
import { planScan } from './plan-scan.js';
import { assertRoomInQueue, ownerAtFolder, type Requester, tierFor } from './requester.js';

export interface SubmitOptions {
  requester?: Requester;
  signal?: AbortSignal;
  /** Runs in the transaction that stores the scan. */
  onAdmit?(trx: Database, scanId: string): Promise<void>;
}

/** Turns a request into a pending scan, and gives its id. */
export async function submitScan(
  store: Store,
  request: RequestWithApps,
  options: SubmitOptions = {},
): Promise<string> {
  const { requester = ownerAtFolder(), signal } = options;
  const plan = await planScan(store.db, request, requester.actor);
  const confirmedBy = request.authorized ? requester.actor.name : undefined;
  return admit(store, await authorizedPlan(store.db, plan, confirmedBy, signal), requester, options.onAdmit);
}

/** The request contains no user input, so it cannot point away from the practice site's own ports. */
export async function submitPracticeScan(
  store: Store,
  origins: readonly string[],
  requester: Requester,
  project?: string,
): Promise<string> {
  const request = {
    project: project ?? (await ensureProject(store.db, DEMO_PROJECT, requester.actor.id)).name,
    targets: origins.map((origin) => new URL(origin).host),
    browser: false,
    narrative: false,
    allow_writes: true,
  };
  return admit(store, await planScan(store.db, request, requester.actor, true), requester);
}

/** A scan that is refused uses up nothing. */
function admit(
  store: Store,
  plan: Plan,
  requester: Requester,
  onAdmit?: SubmitOptions['onAdmit'],
): Promise<string> {
  const { actor } = requester;
  return createScan(store, plan, requester, async (trx, id) => {
    await onAdmit?.(trx, id);
    await assertRoomInQueue(trx, actor);
    await countAction(trx, actor, 'scan');
    // A scan that the team's tier covers does not count against the member's own quota.
    const isOwnTier = (await tierFor(trx, actor, plan)) === actor.tier;
    if (!plan.isPractice && isOwnTier) await countTargets(trx, actor, subjectsOf(plan).length);
    await audit(trx, actor, 'scan.start', id, redactorOf(plan).text(listSome(subjectsOf(plan), 5)));
  });
}
