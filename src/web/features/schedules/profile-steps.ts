import {
  type ProfileOptions,
  SCAN_TYPES,
  STEP_IDS,
  type StepId,
} from '../../../core/shared/contracts/index.js';

export function stepsOfProfile({ steps, type }: ProfileOptions): StepId[] {
  return STEP_IDS.filter((id) => (type ? SCAN_TYPES[type] : steps)?.some((step) => step === id));
}
