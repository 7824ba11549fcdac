import type { Refusal } from '../contracts/observations.js';
import { Credentials, secretsOf } from '../net/credentials.js';
import { createResolve } from '../net/dns.js';
import { Gate } from '../net/gate.js';
import { Scope } from '../net/scope.js';
import { parseTarget } from '../net/target.js';
import { Redactor } from '../support/redact.js';
import type { Plan } from './plan.js';

export function scopeOf(plan: Plan): Scope {
  const sweptHosts = plan.targets.map(parseTarget).flatMap((target) => {
    if (target.kind === 'url' && plan.sweepsUrlHosts) return [target.host];
    return target.kind === 'service' && plan.ports !== null ? [target.host] : [];
  });
  return new Scope({ ...plan, include: [...plan.widenedBy, ...sweptHosts], allow: plan.rules.allow });
}

export function redactorOf(plan: Plan): Redactor {
  const secrets = plan.headerGrants.flatMap(({ headers }) => headers.flatMap(secretsOf));
  // A password such as "localhost" must not blot out the name of the host in every result.
  const hosts =
    secrets.length > 0 ? plan.targets.map((target) => target.replace(/(?<=[^/])\/(?!\/).*/, '')) : [];
  return new Redactor(secrets.filter((secret) => !hosts.some((host) => host.includes(secret.toLowerCase()))));
}

export function gateOf(plan: Plan, signal: AbortSignal, onRefusal: (refusal: Refusal) => void): Gate {
  return new Gate({
    scope: scopeOf(plan),
    credentials: new Credentials(plan.headerGrants),
    rates: plan.rates,
    allowsWrites: plan.allowsWrites,
    resolve: createResolve(plan.resolver),
    timeoutMs: plan.timeoutSeconds * 1000,
    signal,
    onRefusal,
  });
}
