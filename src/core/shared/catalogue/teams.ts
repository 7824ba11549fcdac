import type { Tier } from './tiers.js';

/** Widest first. */
export const TEAM_ROLES = ['admin', 'analyst', 'auditor'] as const;

export type TeamRole = (typeof TEAM_ROLES)[number];

export const TEAM_ROLE_NAMES: Record<TeamRole, string> = {
  admin: 'Admin',
  analyst: 'Analyst',
  auditor: 'Auditor',
};

/** The owner's seat is included. */
export const TEAM_TIER_SEATS = 5;

export const INVITATION_DAYS = 7;

/** How many people a team holds, by its owner's tier. Null is no limit. */
export function seatsOf(tier: Tier): number | null {
  if (tier === 'Enterprise') return null;
  return tier === 'Team' ? TEAM_TIER_SEATS : 1;
}
