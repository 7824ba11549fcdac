import type { Actor } from '../access/accounts/actor.js';
import { countAction, countAnonymousAction } from '../access/accounts/rate-limits.js';
import { widestTierOf } from '../access/projects/team-seats.js';
import type { Database } from '../platform/store/sql.js';
import { lineOf, tierMessage } from '../shared/catalogue/messages.js';
import type { RateAction } from '../shared/catalogue/rate-limits.js';
import { tierAllows } from '../shared/catalogue/tiers.js';
import { changesNothing, type Endpoint } from '../shared/contracts/api/index.js';
import { ForbiddenError, ParapetError, TierError } from '../shared/support/errors.js';
import { assertOpenTo } from './availability.js';
import type { Caller } from './context.js';

/** Checks the caller's access and rate limit. It needs no input, so it runs before the body is read. */
export async function admit(db: Database, { actor, source }: Caller, endpoint: Endpoint): Promise<void> {
  const action = actionOf(endpoint);
  if (endpoint.access === 'public') return action ? countAnonymousAction(db, source, action) : undefined;
  if (!actor) {
    throw new ParapetError(
      'Authentication Required: Please log in, or give a valid API token.',
      'unauthenticated',
    );
  }
  const denial = denialOf(actor, endpoint);
  if (denial) throw new ForbiddenError(`Access Denied: ${denial}`);
  if (!endpoint.isAlwaysOpen) await assertOpenTo(db, actor);
  if (endpoint.tier && !tierAllows(await widestTierOf(db, actor), endpoint.tier))
    throw new TierError(lineOf(tierMessage(endpoint.tier)));
  if (action) await countAction(db, actor, action);
}

function denialOf({ role, credential }: Actor, endpoint: Endpoint): string | undefined {
  const { access } = endpoint;
  if (access === 'admin' && role !== 'admin')
    return "You don't have administrator privileges to access this area.";
  if (credential.kind !== 'token') return undefined;
  if (credential.scope === 'metrics')
    return endpoint.isMetrics ? undefined : 'This token may only read the metrics.';
  if (access === 'session') return 'An API token cannot manage its account. Sign in with "parapet login".';
  if (access === 'admin' && credential.scope !== 'admin') return 'This needs a token with the admin scope.';
  return credential.scope === 'read' && !changesNothing(endpoint) ? 'This token may only read.' : undefined;
}

function actionOf(endpoint: Endpoint): RateAction | null {
  if (endpoint.action !== undefined) return endpoint.action;
  if (changesNothing(endpoint)) return null;
  return endpoint.access === 'admin' ? 'admin-action' : 'api-call';
}
