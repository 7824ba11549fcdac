import { createResolve } from '../../src/core/platform/net/dns.js';
import { Gate, type GateOptions } from '../../src/core/platform/net/gate.js';
import { Scope } from '../../src/core/platform/net/scope.js';
import { atEnd } from './resources.js';

export function gateTo(targets: string[], options: Partial<GateOptions> = {}): Gate {
  const gate = new Gate({
    scope: new Scope({ targets, include: [], exclude: [], allow: [], allowRestricted: [], authorized: [] }),
    identities: [],
    rates: { rate: null, connectRate: null, globalRate: null },
    resolve: createResolve(null),
    resolver: null,
    timeoutMs: 10_000,
    signal: new AbortController().signal,
    onRefusal() {},
    ...options,
  });
  atEnd(() => gate.close());
  return gate;
}
