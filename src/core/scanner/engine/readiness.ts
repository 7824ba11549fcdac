import { NetError, RefusedError } from '../../platform/net/errors.js';
import type { Gate } from '../../platform/net/gate.js';
import { formatTarget, parseTarget, portsOfUrl, type Target } from '../../platform/net/target.js';
import { ANONYMOUS } from '../../shared/contracts/sign-in.js';
import { sleep } from '../../shared/support/abort.js';
import { forEachConcurrently } from '../../shared/support/semaphore.js';
import type { Part } from './part.js';
import type { Plan } from './plan.js';

const PAUSE_MS = 500;
const TARGETS_AT_ONCE = 32;

/**
 * Waits until each URL answers with less than 500 and each named port accepts, for `--wait`. Gives those that never did.
 * @param openGate A new one each round, since a gate remembers a name that did not resolve and a server that was down.
 */
export async function awaitTargets(
  plan: Plan,
  openGate: () => Gate,
  signal: AbortSignal,
  part?: Part,
): Promise<string[]> {
  const giveUpAt = performance.now() + 1000 * (plan.waitSeconds ?? 0);
  const waiting = new Set(
    plan.targets
      .map(parseTarget)
      .filter((target) => target.kind === 'range' || (part?.hasHost(target.host) ?? true)),
  );
  for (;;) {
    const gate = openGate();
    try {
      await forEachConcurrently([...waiting], TARGETS_AT_ONCE, async (target) => {
        if (await isReady(target, gate)) waiting.delete(target);
      });
    } finally {
      await gate.close();
    }
    if (waiting.size === 0 || performance.now() >= giveUpAt) return [...waiting].map(formatTarget);
    await sleep(PAUSE_MS, signal);
  }
}

async function isReady(target: Target, gate: Gate): Promise<boolean> {
  if (target.kind === 'range') return true;
  const { host } = target;
  if (target.kind === 'host') return succeeds(gate.addressesOf(host));
  if (target.kind === 'url' && target.scheme) {
    const request = { url: new URL(formatTarget(target)), as: ANONYMOUS };
    return succeeds(gate.http.send(request, { wantsBody: () => false }), ({ status }) => status < 500);
  }
  for (const port of target.kind === 'url' ? portsOfUrl(target) : [target.port]) {
    if (await succeeds(gate.listen({ host, port }, async () => {}))) return true;
  }
  return false;
}

async function succeeds<Result>(
  attempt: Promise<Result>,
  isGood = (_: Result): boolean => true,
): Promise<boolean> {
  try {
    return isGood(await attempt);
  } catch (error) {
    if (error instanceof NetError) return false;
    // No waiting will change a refusal, and the scan will report it.
    if (error instanceof RefusedError) return true;
    throw error;
  }
}
