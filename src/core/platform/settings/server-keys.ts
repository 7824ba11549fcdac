import * as z from 'zod';
import { SCAN_DEFAULTS } from '../../shared/catalogue/limits.js';
import { HOURLY_LIMITS, type RateAction } from '../../shared/catalogue/rate-limits.js';
import { baseUrlSchema } from './external-keys.js';

// A command line gives every value as text.
const whole = (min: number, max: number) =>
  z.preprocess(
    (value) => (typeof value === 'string' && /^\s*\d+\s*$/.test(value) ? Number(value) : value),
    z.int('expected a whole number').min(min, `expected at least ${min}`).max(max, `expected at most ${max}`),
  );

const yesOrNo = z.union([z.boolean(), z.stringbool()], 'expected true or false');

const entries = z
  .union([z.string(), z.array(z.string()).max(10_000)], 'expected a list')
  .transform((given) => [given].flat().flatMap((text) => text.split(/[\s,]+/).filter(Boolean)));

const hourly = (action: RateAction) => whole(1, 1_000_000_000).default(HOURLY_LIMITS[action]);

/** The settings that bind everyone. Only an admin sets these: no flag, file or request does. */
export const serverSettingsSchema = z.object({
  /** What non-admins may scan. */
  allow_list: entries.default([]),
  /** The link-local and metadata addresses that scans may reach. */
  allow_restricted: entries.default([]),
  /** Left unset, these two are on for a server that only its own machine can reach. */
  registration_enabled: yesOrNo.optional(),
  tier_changes_enabled: yesOrNo.optional(),
  /** While sign-up is off, a team's invitation still lets its holder make an account. */
  invitations_create_accounts: yesOrNo.default(false),
  /** Where users reach the server, for links and for the Host check. */
  site_url: baseUrlSchema.optional(),
  maintenance_mode: yesOrNo.default(false),
  require_two_factor: yesOrNo.default(false),
  /** Hours that an unused session lasts. */
  session_timeout: whole(1, 720).default(24),
  password_min_length: whole(8, 128).default(8),
  max_concurrent_scans: whole(1, 1000).default(10),
  /** Seconds for each host. */
  scan_timeout: whole(1, 2_000_000).default(3600),
  default_scan_depth: whole(0, 100).default(SCAN_DEFAULTS.depth),
  max_hosts_per_scan: whole(1, 65_536).default(256),
  /** Pending and running, for each user. */
  max_queued_scans: whole(1, 100_000).default(10),
  /** 0 keeps them for ever. */
  retention_scan_days: whole(0, 36_500).default(0),
  retention_report_days: whole(0, 36_500).default(0),
  retention_event_days: whole(0, 36_500).default(0),
  limit_login: hourly('login'),
  limit_scan: hourly('scan'),
  limit_admin_action: hourly('admin-action'),
  limit_api_call: hourly('api-call'),
  limit_triage: hourly('triage'),
  limit_other: hourly('other'),
});

export type ServerSettings = z.infer<typeof serverSettingsSchema>;

export type ServerKey = keyof ServerSettings;

export const SERVER_KEYS = Object.keys(serverSettingsSchema.shape) as ServerKey[];

export const LIMIT_KEYS = {
  login: 'limit_login',
  scan: 'limit_scan',
  'admin-action': 'limit_admin_action',
  'api-call': 'limit_api_call',
  triage: 'limit_triage',
  other: 'limit_other',
} as const satisfies Record<RateAction, ServerKey>;
