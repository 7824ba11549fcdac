import type { TeamRole } from '../../shared/catalogue/teams.js';
import type { Json, Sealed, Timestamp } from './columns.js';

export interface TeamRow {
  id: string;
  name: string;
  /** The team has this account's tier, and its projects are this account's. */
  owner_id: string;
  created_at: Timestamp;
}

export interface ProviderRow {
  /** `server`, or its team's id. */
  id: string;
  team_id: string | null;
  label: string;
  issuer: string;
  client_id: string;
  client_secret: Sealed;
  creates_accounts: 0 | 1;
  domains: Json;
  saved_by: string | null;
}

export interface AttemptRow {
  /** The hash of the secret that the browser keeps while it is at the provider. */
  hash: string;
  provider_id: string;
  /** At `code`, the provider has vouched for the user, who has yet to give a second factor. */
  stage: 'sign_in' | 'link' | 'code';
  user_id: string | null;
  /** The state, the nonce and the PKCE verifier. */
  checks: Sealed;
  expires_at: Timestamp;
}

export interface TeamTables {
  teams: TeamRow;
  team_members: {
    /** An account is in one team at most. */
    user_id: string;
    team_id: string;
    role: TeamRole;
    joined_at: Timestamp;
    last_active_at: Timestamp;
  };
  team_invitations: {
    id: string;
    team_id: string;
    hash: string;
    /** Null lets whoever has the link accept it. */
    email: string | null;
    role: TeamRole;
    /** The link was only mailed, so whoever has it can read that mailbox. */
    is_mailed: 0 | 1;
    has_signed_up: 0 | 1;
    invited_by: string;
    expires_at: Timestamp;
  };
  sso_providers: ProviderRow;
  sso_identities: {
    provider_id: string;
    issuer: string;
    subject: string;
    user_id: string;
    /** What the provider said when it was linked. It is shown, and decides nothing. */
    email: string | null;
    linked_at: Timestamp;
  };
  sso_attempts: AttemptRow;
}
