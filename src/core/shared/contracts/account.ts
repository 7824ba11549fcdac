import * as z from 'zod';
import { MESSAGES, type Message } from '../catalogue/messages.js';
import { RATE_ACTIONS } from '../catalogue/rate-limits.js';
import { ROLES, TOKEN_SCOPES } from '../catalogue/roles.js';
import { TIERS } from '../catalogue/tiers.js';
import { labelSchema, timestampSchema } from './common.js';

export const roleSchema = z.enum(ROLES);
export const tierSchema = z.enum(TIERS);
export const rateActionSchema = z.enum(RATE_ACTIONS);

export const emailSchema = z
  .string()
  .trim()
  .toLowerCase()
  .max(254)
  .regex(z.regexes.html5Email, 'expected an e-mail address');

export const passwordSchema = z.string().max(1024);

export const userSchema = z.object({
  id: z.string(),
  /** Null for the owner, until they set one. */
  email: z.string().nullable(),
  /** An account with an unconfirmed address can be given no project and no role. */
  email_confirmed: z.boolean(),
  full_name: z.string(),
  role: roleSchema,
  subscription_tier: tierSchema,
  /** The account of whoever can open the data folder. */
  is_owner: z.boolean(),
  has_password: z.boolean(),
  factors: z.array(z.object({ id: z.string(), factor_type: z.literal('totp') })),
  recovery_codes_left: z.int(),
  created_at: timestampSchema,
  last_sign_in_at: timestampSchema.nullable(),
});
export type User = z.infer<typeof userSchema>;

export const usageSchema = z.object({
  /** Targets entered in this calendar month. */
  used: z.int(),
  limit: z.int().nullable(),
  resets_at: timestampSchema,
});
export type Usage = z.infer<typeof usageSchema>;

export const accountSchema = userSchema.extend({ usage: usageSchema });
export type Account = z.infer<typeof accountSchema>;

/** A session in cookies gets its key in this header of the response, and must send it back with every request. */
export const SESSION_KEY_HEADER = 'x-parapet-session-key';

export const grantSchema = z.object({
  /** Both are null where the session went into cookies. */
  access_token: z.string().nullable(),
  refresh_token: z.string().nullable(),
  token_type: z.literal('bearer'),
  expires_at: timestampSchema,
  user: userSchema,
  /** After a recovery link: what it did to the account's other ways in. */
  notices: z.array(z.string()).optional(),
});
export type Grant = z.infer<typeof grantSchema>;

export const sessionSchema = z.object({
  id: z.string(),
  is_current: z.boolean(),
  /** The address that signed in. */
  source: z.string(),
  user_agent: z.string(),
  created_at: timestampSchema,
  last_used_at: timestampSchema,
});
export type Session = z.infer<typeof sessionSchema>;

export const hourlyLimitsSchema = z.partialRecord(rateActionSchema, z.int().min(1).max(1_000_000_000));
export type HourlyLimits = z.infer<typeof hourlyLimitsSchema>;

export const apiTokenSchema = z.object({
  id: z.string(),
  name: labelSchema,
  scope: z.enum(TOKEN_SCOPES),
  /** Hourly limits of its own, which only an admin sets. */
  limits: hourlyLimitsSchema,
  created_at: timestampSchema,
  expires_at: timestampSchema.nullable(),
  last_used_at: timestampSchema.nullable(),
});
export type ApiToken = z.infer<typeof apiTokenSchema>;

export const securityStateSchema = z.object({
  session_expired: z.boolean(),
  rate_limited: z.boolean(),
  suspicious_activity: z.boolean(),
  /** Of the access token. Null where nothing expires. */
  expires_at: timestampSchema.nullable(),
  counters: z.array(
    z.object({
      action: rateActionSchema,
      count: z.int(),
      limit: z.int(),
      resets_at: timestampSchema.nullable(),
    }),
  ),
});
export type SecurityState = z.infer<typeof securityStateSchema>;

export const securityCheckSchema = z.object({
  name: z.enum(['Authentication', 'Rate Limiting', 'Activity Monitor']),
  status: z.enum(['Secure', 'Warning', 'Error']),
  alert: z.object({ title: z.string(), text: z.string() }).nullable(),
});
export type SecurityCheck = z.infer<typeof securityCheckSchema>;

export function securityChecksOf(
  state: Pick<SecurityState, 'session_expired' | 'rate_limited' | 'suspicious_activity'>,
): SecurityCheck[] {
  const check = (
    name: SecurityCheck['name'],
    isRaised: boolean,
    status: SecurityCheck['status'],
    alert: Message,
  ): SecurityCheck => (isRaised ? { name, status, alert } : { name, status: 'Secure', alert: null });
  return [
    check('Authentication', state.session_expired, 'Error', MESSAGES.sessionExpired),
    check('Rate Limiting', state.rate_limited, 'Warning', MESSAGES.rateLimited),
    check('Activity Monitor', state.suspicious_activity, 'Warning', MESSAGES.suspiciousActivity),
  ];
}

export const auditEntrySchema = z.object({
  id: z.string(),
  at: timestampSchema,
  /** An e-mail address, or the owner's name on the system. It stays when the account is deleted. */
  actor: z.string(),
  /** Such as `user.role` or `scan.start`. */
  action: z.string(),
  subject: z.string(),
  detail: z.string(),
  /** The caller's address. Null on the command line of the data folder. */
  source: z.string().nullable(),
});
export type AuditEntry = z.infer<typeof auditEntrySchema>;
