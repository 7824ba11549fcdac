import { isAddress } from '../../platform/net/address.js';
import { NetError, RefusedError, refusalOf } from '../../platform/net/errors.js';
import type { Plan } from '../engine/plan.js';
import type { DiscoveryKind, Unit } from '../engine/step.js';

/** Passes a discovered name to the other steps, if `--scope` covers it and it resolves. */
export async function discoverName(name: string, foundOn: string, unit: Unit): Promise<void> {
  const { widenedBy, targets } = unit.plan;
  if (widenedBy.length === 0 || isAddress(name) || !unit.scope.coversHost(name) || targets.includes(name))
    return;
  try {
    unit.observe({ kind: 'subdomain', data: { name, addresses: await unit.gate.addressesOf(name) } });
  } catch (error) {
    if (error instanceof RefusedError)
      unit.observe({ kind: 'refusal', data: refusalOf(name, error.denial, foundOn) });
    else if (!(error instanceof NetError)) throw error;
  }
}

/** For `produces` and `consumes`: a name that turns up is a further host only under `--scope`. */
export function namesIfWidened({ widenedBy }: Plan): DiscoveryKind[] {
  return widenedBy.length > 0 ? ['subdomain'] : [];
}
