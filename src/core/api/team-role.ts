import { seatOf } from '../access/projects/team-seats.js';
import { tierAllows } from '../shared/catalogue/tiers.js';
import { type CallName, changesNothing, endpointOf, groupOf } from '../shared/contracts/api/index.js';
import { ForbiddenError, isErrorOfKind } from '../shared/support/errors.js';
import type { Context } from './context.js';

/**
 * Runs a handler with the call's needs attached to the actor. `isVisible` then keeps writes out of audited projects,
 * and a team's tier within the team's projects, so that no handler has to check either.
 */
export async function withinTeamRole<Result>(
  context: Context,
  name: CallName,
  handle: (context: Context) => Promise<Result>,
): Promise<Result> {
  const { actor, store } = context;
  if (!actor) return handle(context);
  const endpoint = endpointOf(name);
  const writes = !changesNothing(endpoint);
  const teamTier = endpoint.tier && !tierAllows(actor.tier, endpoint.tier) ? endpoint.tier : undefined;
  try {
    return await handle({ ...context, actor: { ...actor, call: { writes, teamTier } } });
  } catch (error) {
    const isAboutProjects = actor.role === 'user' && !['identity', 'teams', 'sso'].includes(groupOf(name));
    const mayBeAudited = writes && isAboutProjects && isErrorOfKind(error, 'not_found');
    if (!mayBeAudited || (await seatOf(store.db, actor.id))?.role !== 'auditor') throw error;
    // The caller can read the project, so "not found" would be untrue.
    throw new ForbiddenError(
      "An Auditor changes nothing in the team's projects, and this is in no other project of yours.",
    );
  }
}
