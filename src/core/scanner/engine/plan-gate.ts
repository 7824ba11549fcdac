import { Credentials, secretsOf } from '../../platform/net/credentials.js';
import { createResolve } from '../../platform/net/dns.js';
import { Gate, type GateOptions } from '../../platform/net/gate.js';
import type { Session } from '../../platform/net/http/session.js';
import type { ReachDefinition } from '../../platform/net/reach.js';
import { Scope } from '../../platform/net/scope.js';
import { parseTarget } from '../../platform/net/target.js';
import type { Traffic } from '../../platform/net/traffic.js';
import { DEFAULT_IDENTITY } from '../../shared/contracts/sign-in.js';
import { isSecretName } from '../../shared/redaction/fields.js';
import { Redactor } from '../../shared/redaction/redact.js';
import { grantsFor } from './identity.js';
import type { Plan, PlannedIdentity } from './plan.js';

export function scopeOf(plan: Plan): Scope {
  const sweptHosts = plan.targets.map(parseTarget).flatMap((target) => {
    if (target.kind === 'url' && plan.sweepsUrlHosts) return [target.host];
    return target.kind === 'service' && plan.ports !== null ? [target.host] : [];
  });
  return new Scope({
    ...plan,
    include: [...plan.widenedBy, ...sweptHosts],
    allow: plan.rules.allow,
    reach: plan.reach && reachOf(plan, plan.reach),
  });
}

export function reachOf({ resolver, proxy }: Plan, entries: readonly string[]): ReachDefinition {
  return { entries, hasOwnResolver: resolver !== null, hasProxy: proxy !== null };
}

export function redactorOf(plan: Plan): Redactor {
  const secrets = [...plan.headerGrants, ...plan.identities].flatMap(({ headers }) =>
    headers.flatMap(secretsOf),
  );
  for (const { login, oauth2 } of plan.identities)
    for (const value of [login?.password, login?.totp, oauth2?.client_secret])
      if (value) secrets.push(...secretsOf({ name: 'Password', value }));
  for (const [name, value] of Object.entries(plan.apiValues)) if (isSecretName(name)) secrets.push(value);
  if (plan.github) secrets.push(plan.github.token);
  if (plan.proxy?.authorization)
    secrets.push(...secretsOf({ name: 'Authorization', value: plan.proxy.authorization }));
  // A password such as "localhost" must not blot out the name of the host in every result.
  const hosts =
    secrets.length > 0 ? plan.targets.map((target) => target.replace(/(?<=[^/])\/(?!\/).*/, '')) : [];
  return new Redactor(
    secrets.filter((secret) => !hosts.some((host) => host.includes(secret.toLowerCase()))),
    plan.targets,
  );
}

export function gateOf(
  plan: Plan,
  signal: AbortSignal,
  traffic: Traffic,
  {
    sessionOf,
    ...options
  }: { sessionOf(identity: PlannedIdentity, gate: () => Gate): Session | undefined } & Pick<
    GateOptions,
    'onRefusal' | 'onWrite' | 'notes' | 'signalOf'
  >,
): Gate {
  const certified = plan.clientCertificate
    ? { targets: plan.targets, certificate: plan.clientCertificate }
    : undefined;
  const identities = plan.identities.length > 0 ? plan.identities : [undefined];
  const gate: Gate = new Gate({
    scope: scopeOf(plan),
    identities: identities.map((identity) => ({
      name: identity?.name ?? DEFAULT_IDENTITY,
      credentials: new Credentials(grantsFor(plan, identity), certified),
      session: identity && sessionOf(identity, () => gate),
    })),
    // A retest needs only those that found its flaws.
    signsInTogether: plan.retests === null,
    chromium: plan.browser === 'off' ? undefined : plan.browser?.path,
    proxy: plan.proxy ?? undefined,
    rates: plan.rates,
    concurrency: plan.concurrency ?? undefined,
    permission: plan,
    resolve: createResolve(plan.resolver),
    resolver: plan.resolver,
    timeoutMs: plan.timeoutSeconds * 1000,
    traffic,
    signal,
    ...options,
  });
  return gate;
}
