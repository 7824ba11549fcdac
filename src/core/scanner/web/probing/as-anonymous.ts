import type { Unit } from '../../engine/step.js';

/** A client certificate goes with every connection, and would make a closed API look open. Coverage says so. */
export function cannotBeAnonymous(origin: string, unit: Unit): boolean {
  const isKnown = unit.plan.clientCertificate !== null && origin.startsWith('https:');
  if (isKnown)
    unit.cover({
      status: 'skipped',
      reason: 'With a client certificate, the scan cannot send anonymous requests',
    });
  return isKnown;
}
