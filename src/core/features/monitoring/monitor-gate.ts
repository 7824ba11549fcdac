import type { Actor } from '../../access/accounts/actor.js';
import { createResolve } from '../../platform/net/dns.js';
import { Gate } from '../../platform/net/gate.js';
import { formatEndpoint } from '../../platform/net/host.js';
import { Scope } from '../../platform/net/scope.js';
import { allowListFor, readSettings } from '../../platform/settings/settings.js';
import type { Database } from '../../platform/store/sql.js';
import type { Project } from '../../shared/contracts/project.js';
import type { Watched } from './check.js';

const TIMEOUT_MS = 5000;

interface GateRules {
  project: Project;
  /** Who turned monitoring on. */
  user: Pick<Actor, 'role'>;
  watched: readonly Watched[];
  /** The public hosts that may be contacted. */
  authorized: readonly string[];
}

/** A gate to these services alone, under the current rules. */
export async function monitorGate(
  db: Database,
  { project, user, watched, authorized }: GateRules,
  signal: AbortSignal,
): Promise<Gate> {
  const scope = new Scope({
    targets: watched.flatMap(({ host, services }) =>
      services.map(({ port }) => formatEndpoint({ host, port })),
    ),
    include: [],
    exclude: [],
    allow: project.rules.allow,
    reach:
      user.role === 'admin'
        ? null
        : { entries: await allowListFor(db), hasOwnResolver: false, hasProxy: false },
    allowRestricted: (await readSettings(db)).allow_restricted,
    authorized,
  });
  return new Gate({
    scope,
    identities: [],
    rates: { rate: null, connectRate: null, globalRate: null },
    resolve: createResolve(null),
    resolver: null,
    timeoutMs: TIMEOUT_MS,
    signal,
    onRefusal: () => {},
  });
}
