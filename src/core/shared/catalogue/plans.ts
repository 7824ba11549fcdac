import { STEP_CATALOGUE, STEP_IDS, type StepId } from './steps.js';
import { type Tier, tierAllows } from './tiers.js';

/** Targets that may be entered in a calendar month (UTC). Null is no limit. */
export const MONTHLY_TARGETS: Record<Tier, number | null> = {
  Free: 5,
  Starter: 50,
  Professional: 50,
  Team: null,
  Enterprise: null,
};

export interface PricingPlan {
  name: string;
  tagline: string;
  /** In dollars. Null is by agreement. Nothing is billed. */
  price: number | null;
  yearlyPrice: number | null;
  /** The tier that it grants. */
  tier: Tier | null;
  popular: boolean;
}

export const PRICING_PLANS: readonly PricingPlan[] = [
  { name: 'Starter', tagline: 'For a first look', price: 0, yearlyPrice: 0, tier: 'Free', popular: false },
  {
    name: 'Professional',
    tagline: 'For a tester at work',
    price: 29,
    yearlyPrice: 290,
    tier: 'Professional',
    popular: false,
  },
  {
    name: 'Enterprise',
    tagline: 'For a whole estate',
    price: 99,
    yearlyPrice: 990,
    tier: 'Enterprise',
    popular: true,
  },
  {
    name: 'Team',
    tagline: 'For a security team',
    price: 249,
    yearlyPrice: 2490,
    tier: 'Team',
    popular: false,
  },
  {
    name: 'Custom',
    tagline: 'For needs of your own',
    price: null,
    yearlyPrice: null,
    tier: null,
    popular: false,
  },
];

export function stepsOfTier(tier: Tier): StepId[] {
  return STEP_IDS.filter((id) => tierAllows(tier, STEP_CATALOGUE[id].tierRequired));
}
