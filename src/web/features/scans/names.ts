import { formatNumber } from '../../../core/shared/catalogue/units.js';
import {
  isActive,
  type Scan,
  type ScanEntry,
  STEP_CATALOGUE,
  type StepId,
} from '../../../core/shared/contracts/index.js';
import { sentenceCase } from '../../support/format.js';

export function nameOfScan({ targets, kind }: Pick<Scan, 'targets' | 'kind'>): string {
  const [first = sentenceCase(kind), ...others] = targets;
  return others.length > 0 ? `${first} and ${formatNumber(others.length)} more` : first;
}

export function namesOfSteps(steps: readonly StepId[]): string {
  return steps.map((id) => STEP_CATALOGUE[id].name).join(', ');
}

/** What to say in place of a scan's zero findings. Undefined if it ran to its end, so that the zero can be believed. */
export function whyNoFindings({ status }: Pick<ScanEntry, 'status'>): string | undefined {
  if (status === 'completed') return undefined;
  return isActive(status) ? 'None so far' : 'Not tested in full';
}
