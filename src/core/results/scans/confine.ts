import type { Actor } from '../../access/accounts/actor.js';
import { createResolve, type Resolve } from '../../platform/net/dns.js';
import { NetError } from '../../platform/net/errors.js';
import { formatEndpoint } from '../../platform/net/host.js';
import { Reach, WHO_EXTENDS_REACH } from '../../platform/net/reach.js';
import { countHosts, formatTarget, parseTarget, portsOfUrl, type Target } from '../../platform/net/target.js';
import { allowListFor, readSettings } from '../../platform/settings/settings.js';
import type { Database } from '../../platform/store/sql.js';
import type { Plan } from '../../scanner/engine/plan.js';
import { reachOf } from '../../scanner/engine/plan-gate.js';
import { ForbiddenError, ParapetError } from '../../shared/support/errors.js';
import { forEachConcurrently } from '../../shared/support/semaphore.js';
import { listSome, plural } from '../../shared/support/text.js';

const LOOKUPS_AT_ONCE = 32;
const LOOKUPS_MS = 20_000;

/** A placeholder address for a name that does not resolve yet, so that only the name is checked. */
const NO_ADDRESS = '0.0.0.0';

/**
 * The plan as this user may run it today: for a non-admin, bound to the server's allow-list. It refuses what is known
 * beforehand. The gate checks every connection again.
 */
export async function confine(
  db: Database,
  plan: Plan,
  { id, role }: Pick<Actor, 'id' | 'role'>,
): Promise<Plan> {
  // Another user's plan keeps the scope and the resolver that they chose, and so their restrictions too.
  if (role === 'admin' && (plan.reach === null || plan.createdBy === id)) return { ...plan, reach: null };
  const { max_hosts_per_scan } = await readSettings(db);
  const entries = await allowListFor(db);
  const reach = new Reach(reachOf(plan, entries));

  const targets = plan.targets.map(parseTarget);
  if (countHosts(targets) > max_hosts_per_scan) {
    throw new ParapetError(
      `A scan on this server takes at most ${plural(max_hosts_per_scan, 'host')}. An admin can raise max_hosts_per_scan.`,
      'quota',
    );
  }
  if (plan.proxy && !reach.lists(plan.proxy)) throw outOfReach(`the proxy ${formatEndpoint(plan.proxy)}`);
  const resolver = plan.resolver === null ? undefined : parseTarget(plan.resolver);
  if (resolver && !(resolver.kind === 'service' && reach.lists(resolver)))
    throw outOfReach(`the resolver ${plan.resolver}`);

  const outside: Target[] = [];
  const [resolve, signal] = [createResolve(plan.resolver), AbortSignal.timeout(LOOKUPS_MS)];
  await forEachConcurrently(targets, LOOKUPS_AT_ONCE, async (target) => {
    if (!(await isInReach(target, reach, resolve, signal))) outside.push(target);
  });
  const [first] = outside;
  if (first) {
    // The allow-list seems to cover such a name, so the message explains why it does not.
    const isListedByName = await isInReach(first, reach, async () => [NO_ADDRESS], signal);
    const why = isListedByName ? ": a wildcard never opens an address of the server's own machine" : '';
    throw outOfReach(listSome(outside.map(formatTarget).sort(), 5) + why);
  }
  return { ...plan, reach: entries };
}

async function isInReach(
  target: Target,
  reach: Reach,
  resolve: Resolve,
  signal: AbortSignal,
): Promise<boolean> {
  if (target.kind === 'range') return reach.allowsRange(target.range);
  const { host } = target;
  const addresses = await resolve(host, signal).catch((error: unknown) => {
    if (error instanceof NetError || signal.aborted) return [NO_ADDRESS];
    throw error;
  });
  return addresses.some((address) => {
    if (target.kind === 'host') return reach.allowsSomePort(host, address);
    if (target.kind === 'service') return reach.allows(target, address);
    return portsOfUrl(target).some((port) =>
      reach.allows({ host, port, scheme: target.scheme ?? undefined }, address),
    );
  });
}

function outOfReach(what: string): ParapetError {
  return new ForbiddenError(`This server's allow-list does not cover ${what}. ${WHO_EXTENDS_REACH}`);
}
