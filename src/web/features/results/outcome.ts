import {
  isActive,
  type OpenPort,
  type ScanOverview,
  STEP_CATALOGUE,
  type StepId,
} from '../../../core/shared/contracts/index.js';

/** Whether the scan tested something and missed nothing, so that a count of zero can be believed. */
export function isConclusive({ scan, risk }: ScanOverview): boolean {
  return scan.status === 'completed' && risk !== null && risk.caveat === null;
}

export function servicesOf({ ports }: ScanOverview): OpenPort[] {
  return ports.filter(({ service }) => service !== 'unknown');
}

/** Why an empty list of a step's results proves nothing. Undefined where the step ran to its end. */
export function whyInconclusive({ scan }: ScanOverview, stepId: StepId): string | undefined {
  const { name } = STEP_CATALOGUE[stepId];
  const step = scan.steps.find(({ id }) => id === stepId);
  if (!step) return `${name} was not part of this ${scan.kind}.`;
  if (step.status === 'completed') return undefined;
  if (isActive(scan.status)) return `${name} has not finished yet.`;
  const what = step.status === 'skipped' ? 'was skipped' : 'did not finish';
  return step.reason ? `${name} ${what}: ${step.reason}` : `${name} ${what}.`;
}
