import type { ReportFormat } from '../../shared/catalogue/formats.js';
import type { Role, TokenScope } from '../../shared/catalogue/roles.js';
import type { Tier } from '../../shared/catalogue/tiers.js';
import type { AuditEntry } from '../../shared/contracts/account.js';
import type { UploadKind } from '../../shared/contracts/upload.js';
import type { Json, Sealed, Timestamp } from './columns.js';

export interface UserRow {
  id: string;
  email: string | null;
  /** A mailed link, the server's SSO provider or an admin has confirmed that the account owns its address. */
  is_confirmed: 0 | 1;
  full_name: string;
  role: Role;
  tier: Tier;
  password_hash: string | null;
  created_at: Timestamp;
  last_sign_in_at: Timestamp | null;
}

export interface TokenRow {
  id: string;
  user_id: string;
  hash: string;
  name: string;
  scope: TokenScope;
  limits: Json;
  created_at: Timestamp;
  expires_at: Timestamp | null;
  last_used_at: Timestamp | null;
}

export interface LinkRow {
  hash: string;
  kind: 'owner' | 'recovery' | 'confirmation';
  user_id: string | null;
  /** For a confirmation: the account that it will make. */
  applicant: Json | null;
  expires_at: Timestamp;
}

export interface CounterRow {
  key: string;
  count: number;
  resets_at: Timestamp;
  /** When the count became unusually high. */
  flagged_at: Timestamp | null;
}

export interface AccountTables {
  users: UserRow;
  /** `last_step` is the period of the last code used, and null until the first has turned the factor on. */
  factors: { user_id: string; id: string; secret: Sealed; last_step: number | null };
  recovery_codes: { user_id: string; hash: string };
  sessions: {
    id: string;
    user_id: string;
    access_hash: string;
    refresh_hash: string;
    access_expires_at: Timestamp;
    /** Until when it can be refreshed. */
    expires_at: Timestamp;
    source: string;
    user_agent: string;
    created_at: Timestamp;
    last_used_at: Timestamp;
  };
  /** Refresh tokens that were exchanged. One that is used again was copied. */
  spent_tokens: { hash: string; session_id: string; spent_at: Timestamp };
  api_tokens: TokenRow;
  links: LinkRow;
  counters: CounterRow;
  audit_log: AuditEntry;
  uploads: {
    path: string;
    user_id: string;
    kind: UploadKind | 'app';
    name: string;
    content: Sealed;
    created_at: Timestamp;
  };
  /** A project's members other than its owner. */
  project_members: { project_id: string; user_id: string };
  /** The content is JSON. */
  report_drafts: { project_id: string; content: string };
  /** The content is gzipped, in base64. */
  reports: {
    id: string;
    project_id: string;
    scan_id: string | null;
    name: string;
    format: ReportFormat;
    size: number;
    created_by: string;
    created_at: Timestamp;
    content: string;
  };
}
