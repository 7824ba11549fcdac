import * as z from 'zod';
import { roleSchema } from './account.js';

export const userCountsSchema = z.record(z.enum([...roleSchema.options, 'total']), z.int());
export type UserCounts = z.infer<typeof userCountsSchema>;

export const healthCheckSchema = z.object({
  name: z.string(),
  status: z.enum(['ok', 'warning', 'error']),
  detail: z.string(),
});
export type HealthCheck = z.infer<typeof healthCheckSchema>;

export const securityAdviceSchema = z.object({
  id: z.string(),
  severity: z.enum(['high', 'medium', 'low']),
  title: z.string(),
  /** What was found, and what to do about it. Null where the advice is followed already. */
  problem: z.string().nullable(),
});
export type SecurityAdvice = z.infer<typeof securityAdviceSchema>;

export const securityFiguresSchema = z.object({
  users_with_password: z.int(),
  users_with_two_factor: z.int(),
  sessions: z.int(),
  api_tokens: z.int(),
  /** In the last 24 hours. */
  failed_sign_ins: z.int(),
});
export type SecurityFigures = z.infer<typeof securityFiguresSchema>;

export const settingEntrySchema = z.object({
  key: z.string(),
  /** A secret is masked. */
  value: z.unknown(),
  source: z.enum(['default', 'database', 'environment', 'file']),
});
export type SettingEntry = z.infer<typeof settingEntrySchema>;

export const settingFieldSchema = settingEntrySchema.extend({
  label: z.string(),
  hint: z.string().optional(),
  control: z.enum(['switch', 'number', 'text', 'list', 'choice', 'secret']),
  min: z.number().optional(),
  max: z.number().optional(),
  choices: z.array(z.object({ value: z.string(), label: z.string() })).optional(),
  /** The setting applies only while another setting has one of these values. */
  only_with: z.object({ key: z.string(), values: z.array(z.string()) }).optional(),
});
export type SettingField = z.infer<typeof settingFieldSchema>;

export const settingsFormSchema = z.object({
  sections: z.array(z.object({ name: z.string(), fields: z.array(settingFieldSchema) })),
  /** Why the site's file cannot be read. Its settings then show their defaults, and cannot be saved. */
  problem: z.string().nullable(),
});
export type SettingsForm = z.infer<typeof settingsFormSchema>;
