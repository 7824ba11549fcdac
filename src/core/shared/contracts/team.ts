import * as z from 'zod';
import { TEAM_ROLES } from '../catalogue/teams.js';
import { tierSchema } from './account.js';
import { timestampSchema } from './common.js';

export const teamRoleSchema = z.enum(TEAM_ROLES);

export const teamMemberSchema = z.object({
  /** Of the account. */
  id: z.string(),
  full_name: z.string(),
  email: z.string(),
  role: teamRoleSchema,
  is_owner: z.boolean(),
  /** False where the team's tier has no room for them. They see none of its projects until it has. */
  has_seat: z.boolean(),
  joined_at: timestampSchema,
  last_active_at: timestampSchema,
});
export type TeamMember = z.infer<typeof teamMemberSchema>;

export const invitationSchema = z.object({
  id: z.string(),
  /** Null where whoever has the link may accept it. */
  email: z.string().nullable(),
  role: teamRoleSchema,
  expires_at: timestampSchema,
});
export type Invitation = z.infer<typeof invitationSchema>;

export const teamSchema = z.object({
  id: z.string(),
  name: z.string(),
  /** The tier of the team's owner. */
  tier: tierSchema,
  /** Null is no limit. */
  seats: z.int().nullable(),
  /** Members and pending invitations. */
  seats_used: z.int(),
  you: teamMemberSchema,
  /** These two are empty for a caller without a seat. */
  members: z.array(teamMemberSchema),
  projects: z.array(z.object({ id: z.string(), name: z.string() })),
  /** Only the team's Admins are shown them. */
  invitations: z.array(invitationSchema),
});
export type Team = z.infer<typeof teamSchema>;

export const ssoProviderSchema = z.object({
  /** `server`, or its team's id. */
  id: z.string(),
  label: z.string(),
  is_team: z.boolean(),
});
export type SsoProvider = z.infer<typeof ssoProviderSchema>;

export const ssoSettingsSchema = z.object({
  /** To be registered at the provider. */
  redirect_uri: z.string(),
  /** Where this provider's button is shown. */
  sign_in_url: z.string(),
  /** The client secret is never sent back. */
  provider: z
    .object({
      label: z.string(),
      issuer: z.string(),
      client_id: z.string(),
      creates_accounts: z.boolean(),
      domains: z.array(z.string()),
      linked_accounts: z.int(),
    })
    .nullable(),
});
export type SsoSettings = z.infer<typeof ssoSettingsSchema>;
