/** Lowest first: a tier may run the steps of every tier before it. */
export const TIERS = ['Free', 'Starter', 'Professional', 'Team', 'Enterprise'] as const;
export type Tier = (typeof TIERS)[number];

/** Whoever can open the data folder has this tier. */
export const OWNER_TIER: Tier = 'Enterprise';

export function tierAllows(tier: Tier, required: Tier): boolean {
  return TIERS.indexOf(tier) >= TIERS.indexOf(required);
}

export function higherTier(one: Tier, other: Tier): Tier {
  return tierAllows(one, other) ? one : other;
}
