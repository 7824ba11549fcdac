import {
  MONTHLY_TARGETS,
  STEP_CATALOGUE,
  type StepId,
  stepsOfTier,
  type Tier,
} from '../../../core/contracts/index.js';
import type { Feature } from '../../components/feature-list.js';

const STEPS_NAMED = 6;

/**
 * What a tier gives, by the catalogue. With `over`, only the steps that it adds to that tier are listed.
 * @param runnable The steps of this version.
 */
export function featuresOf(tier: Tier, runnable: readonly StepId[], over?: Tier): Feature[] {
  const targets = MONTHLY_TARGETS[tier];
  const added = stepsOfTier(tier).filter((step) => !over || !stepsOfTier(over).includes(step));
  const ready = added.filter((step) => runnable.includes(step));
  const named = [...ready, ...added.filter((step) => !ready.includes(step))].slice(0, STEPS_NAMED);
  const unnamed = ready.length - STEPS_NAMED;
  return [
    { text: targets === null ? 'Unlimited targets' : `${targets} targets per month` },
    ...(over ? [{ text: `All ${over} tier steps` }] : []),
    ...named.map((step) => ({
      text: STEP_CATALOGUE[step].name,
      lack: ready.includes(step) ? undefined : 'not in this version',
    })),
    ...(unnamed > 0 ? [{ text: `${unnamed} more scan steps` }] : []),
    { text: 'Free retests and imports' },
    { text: 'CSV export and every other report format' },
  ];
}
