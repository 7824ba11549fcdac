import { addressesIn } from '../../../platform/net/address.js';
import { portsOfUrl, type Target } from '../../../platform/net/target.js';
import { namesIfWidened } from '../../dns/discover-name.js';
import { isFurtherHost } from '../../dns/name.js';
import type { Plan } from '../../engine/plan.js';
import type { Step } from '../../engine/step.js';
import { identifyTask } from './identify-task.js';
import { siftTask } from './sift-task.js';
import { planPorts, type SweepInput, sweepTask } from './sweep-task.js';

// Up to this many connects, sweeping dead hosts in full costs under a minute.
const SMALL_RANGE_CONNECTS = 50_000;
const CONNECTS_IN_FLIGHT = 4096;
const WIDEST_SWEEP = 1024;

export const portScan: Step = {
  id: 'port_scan',
  tasks: [sweepTask, identifyTask, siftTask],
  needs: [],
  produces: () => ['port'],
  consumes: namesIfWidened,
  ignoresSignIn: true,
  nothingToDo: 'No target has ports to scan',

  start(targets, work) {
    const sweeps = sweepsOf(targets, work.plan);
    const width = Math.min(
      WIDEST_SWEEP,
      Math.ceil(CONNECTS_IN_FLIGHT / Math.min(sweeps.length, sweepTask.concurrency.total)),
    );
    for (const sweep of sweeps) work.enqueue(sweepTask, { ...sweep, width });
  },

  onObservation(observation, work) {
    if (observation.kind !== 'subdomain' || !work.plan.steps.includes('port_scan')) return;
    if (!isFurtherHost(observation.data, work)) return;
    const width = CONNECTS_IN_FLIGHT / 32;
    work.enqueue(sweepTask, {
      host: observation.data.name,
      planPorts: true,
      namedPorts: [],
      range: 'small',
      width,
    });
  },

  overallGap(outcomes) {
    const isAllSilent =
      outcomes.every(({ status }) => status === 'skipped') &&
      outcomes.some(({ code }) => code === 'no-answer');
    return isAllSilent ? 'No host answered' : undefined;
  },
};

/** One sweep a host, however many targets name it. */
function sweepsOf(targets: readonly Target[], plan: Plan): Omit<SweepInput, 'width'>[] {
  const sweeps = new Map<string, Omit<SweepInput, 'width'>>();
  const sweepOf = (host: string, range: SweepInput['range']): Omit<SweepInput, 'width'> => {
    const sweep = sweeps.get(host) ?? { host, planPorts: false, namedPorts: [], range };
    sweeps.set(host, sweep);
    return sweep;
  };

  for (const target of targets) {
    if (target.kind === 'range' || (target.kind === 'url' && !plan.sweepsUrlHosts)) continue;
    const sweep = sweepOf(target.host, 'none');
    sweep.planPorts ||= target.kind !== 'service' || plan.ports !== null;
    if (target.kind === 'service') sweep.namedPorts.push(target.port);
    const isOnePort = target.kind === 'url' && portsOfUrl(target).length === 1;
    if (isOnePort && plan.ports === null) sweep.namedPorts.push(...portsOfUrl(target));
  }

  const members = targets.flatMap((target) =>
    target.kind === 'range' ? [...addressesIn(target.range)] : [],
  );
  const size = members.length * planPorts(plan.ports).length > SMALL_RANGE_CONNECTS ? 'large' : 'small';
  for (const address of members) sweepOf(address, size).planPorts = true;
  return [...sweeps.values()].map((sweep) => ({ ...sweep, namedPorts: [...new Set(sweep.namedPorts)] }));
}
