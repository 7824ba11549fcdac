import { formatNumber } from '../../../core/shared/catalogue/units.js';
import { type Scan, STEP_CATALOGUE, type StepId } from '../../../core/shared/contracts/index.js';
import { sentenceCase } from '../../support/format.js';

export function nameOfScan({ targets, kind }: Pick<Scan, 'targets' | 'kind'>): string {
  const [first = sentenceCase(kind), ...others] = targets;
  return others.length > 0 ? `${first} and ${formatNumber(others.length)} more` : first;
}

export function namesOfSteps(steps: readonly StepId[]): string {
  return steps.map((id) => STEP_CATALOGUE[id].name).join(', ');
}
