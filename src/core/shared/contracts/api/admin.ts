import * as z from 'zod';
import {
  apiTokenSchema,
  auditEntrySchema,
  emailSchema,
  hourlyLimitsSchema,
  roleSchema,
  tierSchema,
  userSchema,
} from '../account.js';
import {
  healthCheckSchema,
  securityAdviceSchema,
  securityFiguresSchema,
  settingEntrySchema,
  settingsFormSchema,
  userCountsSchema,
} from '../admin.js';
import { nameSchema, timestampSchema } from '../common.js';
import { idSchema, PAGED, PAGING, route } from './endpoint.js';

/** An id, an e-mail address, or `owner`. */
const user = z.string().min(1).max(254);

const linkSchema = z.object({ link: z.string(), expires_at: timestampSchema });

export const ADMIN = {
  getAdminOverview: route('GET', '/api/v1/admin/overview', {
    summary: "The numbers of users and of active scans, and checks of the installation's health",
    access: 'admin',
    follows: ['admin', 'scans', 'time'],
    response: z.object({
      users: userCountsSchema,
      scans: z.object({ running: z.int(), pending: z.int() }),
      health: z.array(healthCheckSchema),
    }),
  }),
  getSecurityOverview: route('GET', '/api/v1/admin/security', {
    summary: "Figures of sign-ins, and recommendations from this installation's configuration",
    access: 'admin',
    follows: ['admin', 'site', 'time'],
    response: z.object({ figures: securityFiguresSchema, recommendations: z.array(securityAdviceSchema) }),
  }),
  listUsers: route('GET', '/auth/v1/admin/users', {
    summary: 'The accounts, oldest first',
    access: 'admin',
    follows: ['admin'],
    input: z.strictObject({
      ...PAGING,
      search: z.string().max(254).optional(),
      role: roleSchema.optional(),
      tier: tierSchema.optional(),
    }),
    /** The counts are of all accounts, whatever the filter. */
    response: z.object({ users: z.array(userSchema), counts: userCountsSchema, ...PAGED }),
  }),
  createUser: route('POST', '/auth/v1/admin/users', {
    summary: 'Make an account, and the link with which its user sets a password',
    access: 'admin',
    input: z.strictObject({
      email: emailSchema,
      full_name: nameSchema.optional(),
      role: roleSchema.optional(),
      tier: tierSchema.optional(),
    }),
    response: linkSchema.extend({ user: userSchema }),
  }),
  updateUser: route('PUT', '/auth/v1/admin/users/:user', {
    summary: "Change an account's role, tier, name or address, or turn its two-factor sign-in off",
    access: 'admin',
    endsAccess: true,
    input: z.strictObject({
      user,
      email: emailSchema.optional(),
      full_name: nameSchema.optional(),
      role: roleSchema.optional(),
      tier: tierSchema.optional(),
      reset_two_factor: z.boolean().optional(),
      /** The admin confirms that the account's owner controls its e-mail address. */
      confirm_email: z.boolean().optional(),
    }),
    response: userSchema,
  }),
  deleteUser: route('DELETE', '/auth/v1/admin/users/:user', {
    summary: 'Delete an account, with the projects that nobody else is a member of',
    access: 'admin',
    endsAccess: true,
    isHeavy: true,
    input: z.strictObject({ user }),
  }),
  issueLink: route('POST', '/auth/v1/admin/generate_link', {
    summary: "A link that sets a new password. The owner's signs in, and is issued only at the data folder",
    access: 'admin',
    input: z.strictObject({ user }),
    response: linkSchema,
  }),
  setTokenLimits: route('PUT', '/api/v1/admin/tokens/:id', {
    summary: "Give anyone's API token hourly limits of its own",
    access: 'admin',
    input: z.strictObject({ id: idSchema, limits: hourlyLimitsSchema }),
    response: apiTokenSchema,
  }),
  listSettings: route('GET', '/api/v1/settings', {
    summary: 'The settings that bind this installation',
    access: 'admin',
    follows: ['site'],
    response: z.object({ settings: z.array(settingEntrySchema) }),
  }),
  getSettingsForm: route('GET', '/api/v1/admin/settings', {
    summary: "The admin panel's settings by section, with their labels and bounds",
    access: 'admin',
    follows: ['site'],
    response: settingsFormSchema,
  }),
  saveSettings: route('PUT', '/api/v1/admin/settings', {
    summary: 'Change several settings, all or none. Null is the default',
    access: 'admin',
    input: z.strictObject({ values: z.record(idSchema, z.unknown()) }),
  }),
  resetSettings: route('DELETE', '/api/v1/admin/settings', {
    summary: "Put all of the admin panel's settings back to their defaults",
    access: 'admin',
  }),
  sendTestMail: route('POST', '/api/v1/admin/test-mail', {
    summary: 'Send a mail with the saved settings, and wait for the answer',
    access: 'admin',
    input: z.strictObject({ to: emailSchema }),
  }),
  saveSetting: route('PUT', '/api/v1/settings/:key', {
    summary: 'Change a setting',
    access: 'admin',
    input: z.strictObject({ key: idSchema, value: z.unknown() }),
    response: settingEntrySchema,
  }),
  resetSetting: route('DELETE', '/api/v1/settings/:key', {
    summary: 'Put a setting back to its default',
    access: 'admin',
    input: z.strictObject({ key: idSchema }),
    response: settingEntrySchema,
  }),
  testModel: route('POST', '/api/v1/model/test', {
    summary: 'Ask the language model that is set up for a sentence. Nothing of any project is sent',
    access: 'admin',
    isHeavy: true,
    response: z.object({ ok: z.boolean(), message: z.string() }),
  }),
  listAudit: route('GET', '/api/v1/audit', {
    summary: 'The audit log, newest first',
    access: 'admin',
    follows: ['admin'],
    input: z.strictObject({
      ...PAGING,
      actor: z.string().max(254).optional(),
      /** A whole action such as `user.role`, or its kind such as `user`. */
      action: z.string().max(100).optional(),
    }),
    response: z.object({ entries: z.array(auditEntrySchema), ...PAGED }),
  }),
};
