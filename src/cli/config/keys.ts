import * as z from 'zod';
import { identitySettingsSchema } from '../../core/api/identity-settings.js';
import { baseUrlSchema, EXTERNAL_KEYS } from '../../core/platform/settings/external-keys.js';
import { SERVER_KEYS } from '../../core/platform/settings/server-keys.js';
import { SITE_KEYS } from '../../core/platform/settings/site-keys.js';
import { REPORT_FORMATS } from '../../core/shared/catalogue/formats.js';
import { SCAN_TYPE_IDS } from '../../core/shared/catalogue/presets.js';
import { severitySchema } from '../../core/shared/contracts/finding.js';
import { suppressionSchema } from '../../core/shared/contracts/policy.js';
import { parseApiValue, scanTuningSchema } from '../../core/shared/contracts/request.js';
import { ParapetError, UsageError } from '../../core/shared/support/errors.js';
import { truncate } from '../../core/shared/support/text.js';
import { plainWording } from '../../core/shared/support/validate.js';

// Flags and variables are text, and YAML makes numbers of ports: each value is read leniently, then checked.
const tuning = scanTuningSchema.shape;

function number<Schema extends z.ZodType>(schema: Schema) {
  return z.preprocess(
    (value) => (typeof value === 'string' && /^\s*-?[\d.]+\s*$/.test(value) ? Number(value) : value),
    schema,
  );
}

function word<Schema extends z.ZodType>(schema: Schema) {
  return z
    .preprocess((value) => (typeof value === 'string' ? value.trim().toLowerCase() : value), schema)
    .optional();
}

const scalar = z.union([z.string(), z.number()]).transform(String);
const list = z.union([scalar.transform((one) => [one]), z.array(scalar)]);
const yesOrNo = z.union([z.boolean(), scalar.pipe(z.stringbool())], 'expected true or false').optional();
// A URL or a path may hold a comma of its own, so only a comma before another such entry parts them.
const commaList = list.transform((entries) =>
  entries
    .flatMap((entry) => entry.split(/\/\D/.test(entry) ? /,(?=\s|\/|https?:)/ : ','))
    .map((entry) => entry.trim())
    .filter(Boolean),
);

const namedValues = z.union(
  [
    z.record(z.string(), z.union([scalar, z.boolean().transform(String)])),
    list
      .refine((entries) => entries.every((entry) => parseApiValue(entry)))
      .transform((entries) => Object.fromEntries(entries.flatMap((entry) => [parseApiValue(entry) ?? []]))),
  ],
  'expected NAME=VALUE',
);

/** As a server, it means the data folder, whatever else is saved. */
export const LOCAL = 'local';

const server = z
  .string()
  .trim()
  .refine(
    (text) => text === LOCAL || baseUrlSchema.safeParse(text).success,
    'expected an http(s) URL, or "local"',
  )
  .transform((text) => (text === LOCAL ? text : new URL(text).href.replace(/\/+$/, '')));

export const settingsSchema = z.strictObject({
  server: server.optional(),
  project: scalar.optional(),
  format: word(z.enum(REPORT_FORMATS)),
  fail_on: word(severitySchema),
  fail_on_possible: yesOrNo,
  baseline: z.string().optional(),
  har: z.string().optional(),
  suppressions: z.array(suppressionSchema).optional(),
  asset: scalar.optional(),
  ephemeral: yesOrNo,
  wait: number(tuning.wait).optional(),
  offline: yesOrNo,
  steps: commaList.optional(),
  type: word(z.enum(SCAN_TYPE_IDS)),
  preset: z.string().optional(),
  skip_checks: commaList.optional(),
  all_templates: yesOrNo,
  ports: list.transform((ports) => ports.join()).optional(),
  scope: commaList.optional(),
  exclude: commaList.optional(),
  headers: list.optional(),
  openapi: list.optional(),
  api_values: namedValues.optional(),
  authorized: yesOrNo,
  rate: number(tuning.rate).optional(),
  connect_rate: number(tuning.connect_rate).optional(),
  global_rate: number(tuning.global_rate).optional(),
  concurrency: number(tuning.concurrency).optional(),
  max_time: number(tuning.max_time).optional(),
  timeout: number(tuning.timeout).optional(),
  depth: number(tuning.depth).optional(),
  max_pages: number(tuning.max_pages).optional(),
  forms: yesOrNo,
  submit: commaList.optional(),
  allow_writes: yesOrNo,
  proxy: z.string().optional(),
  callback: z.string().optional(),
  callback_zone: z.string().optional(),
  login_url: z.string().optional(),
  login_user: scalar.optional(),
  storage_state: z.string().optional(),
  identities: identitySettingsSchema.optional(),
  resolver: tuning.resolver,
  skipDeleteConfirmation: yesOrNo,
});
export type Settings = z.infer<typeof settingsSchema>;
export type SettingKey = keyof Settings;

export const SETTING_KEYS = Object.keys(settingsSchema.shape) as SettingKey[];

/** Whether two spellings name one key, such as `max-time`, `maxTime` and `MAX_TIME`. */
export function isSameKey(a: string, b: string): boolean {
  const letters = (name: string): string => name.toLowerCase().replace(/[-_]/g, '');
  return letters(a) === letters(b);
}

export function findKey(name: string): SettingKey | undefined {
  // As its flag spells it.
  if (isSameKey(name, 'skip_check')) return 'skip_checks';
  if (isSameKey(name, 'api_value')) return 'api_values';
  return SETTING_KEYS.find((key) => isSameKey(key, name));
}

/** A setting that binds a whole installation. It lives in the database, and no flag or file sets it. */
export function findInstallationKey(name: string): string | undefined {
  return [...SERVER_KEYS, ...SITE_KEYS, ...EXTERNAL_KEYS].find((key) => isSameKey(key, name));
}

export function requireKey(name: string, source = ''): SettingKey {
  const key = findKey(name);
  if (key) return key;
  throw new ParapetError(
    `There is no setting "${truncate(name, 40)}"${source && ` (${source})`}. Settings: ${SETTING_KEYS.join(', ')}.`,
  );
}

/** @param nameOf What the user calls a key in this source, for messages. */
export function parseSettings(
  values: Partial<Record<SettingKey, unknown>>,
  nameOf: (key: string) => string,
): Settings {
  const result = settingsSchema.safeParse(values, { error: plainWording });
  if (result.success) return result.data;
  const problems = result.error.issues.map(
    ({ path, message }) => `${nameOf(String(path[0]))}${withinOf(path)}: ${message}`,
  );
  throw new UsageError(`Invalid ${problems.join('; ')}`);
}

/** Which entry of a list, and which field of it. */
function withinOf([, index, ...fields]: PropertyKey[]): string {
  if (typeof index !== 'number') return '';
  return `, entry ${index + 1}${fields.length > 0 ? `, ${fields.join('.')}` : ''}`;
}
