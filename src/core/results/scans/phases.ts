import { PHASES } from '../../shared/catalogue/phases.js';
import type { ScanPhase } from '../../shared/contracts/api/index.js';
import type { Scan, StepState } from '../../shared/contracts/scan.js';

export function phasesOf({ steps }: Pick<Scan, 'steps'>): ScanPhase[] {
  return Object.entries(PHASES).map(([name, ids]) => ({
    name,
    status: statusOf(steps.filter(({ id }) => ids.includes(id)).map(({ status }) => status)),
  }));
}

function statusOf(all: readonly StepState['status'][]): ScanPhase['status'] {
  const states = new Set(all.filter((status) => status !== 'skipped'));
  const [only = 'skipped'] = states;
  if (states.size <= 1) return only;
  return states.has('pending') || states.has('running') ? 'running' : 'partial';
}
