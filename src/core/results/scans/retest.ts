import { sql } from 'kysely';
import { type Actor, folderOwner } from '../../access/accounts/actor.js';
import { hostOf } from '../../platform/net/host.js';
import { parseScopeRule, RuleSet } from '../../platform/net/rules.js';
import { type Database, inChunks } from '../../platform/store/sql.js';
import type { Store } from '../../platform/store/store.js';
import { identityOf } from '../../scanner/engine/identity.js';
import type { Plan } from '../../scanner/engine/plan.js';
import { STEP_IDS } from '../../shared/catalogue/steps.js';
import { OWN_SOURCE } from '../../shared/contracts/finding.js';
import type { FreshCredentials } from '../../shared/contracts/request.js';
import { ANONYMOUS } from '../../shared/contracts/sign-in.js';
import { ParapetError } from '../../shared/support/errors.js';
import { groupBy } from '../../shared/support/group.js';
import { listSome } from '../../shared/support/text.js';
import { latestSighting } from '../findings/of-scan.js';
import { chooseSteps } from './choose-steps.js';
import { assertTestingHours, loadPlan } from './lifecycle.js';
import { hasCredentials, renewPlan } from './renew-plan.js';
import { observationsOf } from './report.js';
import { tierFor } from './requester.js';

interface Origin {
  findingId: string;
  scanId: string;
  task: string;
}

const NOTHING_TO_SCAN = {
  steps: [],
  supportingSteps: [],
  retests: [],
  skippedChecks: [],
  maxTimeSeconds: null,
  waitSeconds: null,
  keepsResponses: false,
  wordlist: null,
  subdomains: [],
  // The stored copy of a file says nothing of the file as it is today.
  scriptFiles: [],
  apiDescriptions: [],
  apiParts: [],
} satisfies Partial<Plan>;

/**
 * Plans with the scope, pacing and sign-in of the scans that last saw the findings.
 * What no check of ours has seen gets none, so its host is never contacted.
 */
export async function planRetests(
  store: Store,
  findingIds: readonly string[],
  credentials: FreshCredentials = {},
  actor: Actor = folderOwner(),
): Promise<Plan[]> {
  const sources = [];
  for (const [scanId, origins] of groupBy(await originsOf(store.db, findingIds), (origin) => origin.scanId)) {
    sources.push({ scanId, origins, plan: await loadPlan(store, scanId) });
  }
  const signedIn = sources.filter(({ plan }) => identityOf(plan) !== ANONYMOUS);
  const recipients = signedIn.length > 0 ? signedIn : sources;
  const applications = new Set(recipients.map(({ plan }) => plan.targets.join(', ')));
  if (hasCredentials(credentials) && applications.size > 1) {
    throw new ParapetError(
      `These findings come from scans of different targets (${listSome([...applications], 3)}), and credentials ` +
        'go only to the one that they are for. Retest one target at a time, as with --scan.',
    );
  }

  const { proxy, github_token, callback, callback_zone } = credentials;
  const renewed = [];
  for (const source of sources) {
    const given = recipients.includes(source)
      ? credentials
      : { proxy, github_token, callback, callback_zone };
    const plan = await withAdmittedOrigins(
      store.db,
      source.scanId,
      await renewPlan(store.db, source.plan, given, actor),
    );
    assertTestingHours(plan);
    renewed.push({ origins: source.origins, plan: { ...plan, ...NOTHING_TO_SCAN } });
  }

  // Scans that were set up alike need one retest, and one sign-in.
  const plans: Plan[] = [];
  for (const alike of groupBy(renewed, ({ plan }) => JSON.stringify(plan)).values()) {
    const origins = alike.flatMap((source) => source.origins);
    const used = STEP_IDS.filter((step) => origins.some(({ task }) => task.startsWith(`${step}.`)));
    const plan = alike[0]?.plan;
    if (!plan) continue;
    const { steps } = chooseSteps({ steps: used }, [], await tierFor(store.db, actor, plan));
    plans.push({ ...plan, steps, retests: origins.map(({ findingId }) => findingId) });
  }
  return plans;
}

async function originsOf(db: Database, findingIds: readonly string[]): Promise<Origin[]> {
  const isRepeatable = sql`latest.source = ${OWN_SOURCE}
    and exists (select 1 from sighting_places where sighting_id = latest.id and task is not null)`;
  const origins: Origin[] = [];
  await inChunks(findingIds, async (chunk) => {
    const rows = await db
      .selectFrom('findings')
      .innerJoin('sightings', (join) =>
        join.on('sightings.id', '=', latestSighting('findings.id', isRepeatable)),
      )
      .innerJoin('sighting_places', 'sighting_places.sighting_id', 'sightings.id')
      .select((eb) => ['findings.id as findingId', 'scan_id as scanId', eb.fn.min('task').as('task')])
      .where('findings.id', 'in', chunk)
      .groupBy(['findings.id', 'scan_id'])
      .$narrowType<Origin>()
      .execute();
    origins.push(...rows);
  });
  return origins;
}

/** A retest follows no redirect from the target, so it takes over the origins that the scan was led to. */
async function withAdmittedOrigins(db: Database, scanId: string, plan: Plan): Promise<Plan> {
  const admitted = await observationsOf(db, scanId, 'origin');
  const confirmed = new RuleSet(plan.authorized.map(parseScopeRule));
  const inheriting = admitted.filter(({ redirected_from }) => confirmed.coversHost(hostOf(redirected_from)));
  return {
    ...plan,
    widenedBy: [...plan.widenedBy, ...admitted.map(({ origin }) => origin)],
    authorized: [...plan.authorized, ...inheriting.map(({ origin }) => hostOf(origin))],
  };
}
