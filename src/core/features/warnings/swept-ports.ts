import type { Scope } from '../../platform/net/scope.js';
import type { Database } from '../../platform/store/sql.js';
import { scopeOf } from '../../scanner/engine/plan-gate.js';
import { portsOf, sweepTask } from '../../scanner/steps/port-scan/sweep-task.js';
import type { Host } from '../../shared/contracts/observations.js';
import { parseJson } from '../../shared/readers/parse-json.js';
import type { EndedScan } from './ended-scan.js';

/**
 * Which ports a scan's sweep of a host decided. None, unless the sweep finished, the host responded, and it does not
 * accept connections on every port.
 */
export async function sweptPorts(
  trx: Database,
  { id, plan }: EndedScan,
): Promise<(summary: Host) => readonly number[]> {
  const units = await trx
    .selectFrom('units')
    .select(['host', 'input'])
    .where((eb) => eb.and({ scan_id: id, task: sweepTask.id }))
    .execute();
  const inputs = new Map(units.map(({ host, input }) => [host, input]));
  let scope: Scope | undefined;

  return ({ host, address, open, closed, filtered, untested, unreliable }) => {
    const input = sweepTask.input.safeParse(parseJson(inputs.get(host) ?? '')).data;
    if (!input || unreliable || untested > 0 || open + closed === 0) return [];
    const tested = open + closed + filtered;
    const wanted = portsOf(input, plan.ports);
    if (wanted.length === tested) return wanted;

    scope ??= scopeOf(plan);
    const permitted = wanted.filter(
      (port) => !scope?.check({ host, port }) && !scope?.checkAddress({ host, port }, address),
    );
    return permitted.length === tested ? permitted : [];
  };
}
