import {
  MONTHLY_TARGETS,
  STEP_CATALOGUE,
  stepsOfTier,
  type Tier,
} from '../../../core/shared/contracts/index.js';

const STEPS_NAMED = 6;

/** What a tier gives, by the catalogue. With `over`, only the steps that it adds to that tier are listed. */
export function featuresOf(tier: Tier, over?: Tier): string[] {
  const targets = MONTHLY_TARGETS[tier];
  const added = stepsOfTier(tier).filter((step) => !over || !stepsOfTier(over).includes(step));
  const unnamed = added.length - STEPS_NAMED;
  return [
    targets === null ? 'Unlimited targets' : `${targets} targets per month`,
    ...(over ? [`All ${over} tier steps`] : []),
    ...added.slice(0, STEPS_NAMED).map((step) => STEP_CATALOGUE[step].name),
    ...(unnamed > 0 ? [`${unnamed} more scan ${unnamed === 1 ? 'step' : 'steps'}`] : []),
    'Free retests and imports',
    'CSV export and every other report format',
  ];
}
