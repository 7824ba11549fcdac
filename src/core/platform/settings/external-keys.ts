import * as z from 'zod';
import { MODEL_PROVIDERS } from '../../shared/catalogue/providers.js';
import { emailSchema } from '../../shared/contracts/account.js';
import { portSchema } from '../../shared/contracts/common.js';

export const EMAIL_PROVIDERS = ['smtp', 'sendgrid', 'mailgun'] as const;

const text = z.string().trim();
const apiKey = text.regex(/^[\x21-\x7e]+$/, 'expected a key, without spaces');

/** It is shown in listings and messages, so it may hold no credential. */
export const baseUrlSchema = text
  .pipe(z.url({ protocol: /^https?$/, error: 'expected a URL that starts with http:// or https://' }))
  .refine((url) => !/[@?#]/.test(url), 'expected a URL without a user name, password or query');

/** Settings of external services. Only an admin sets these: no flag, file or request does. */
export const EXTERNAL_SCHEMAS = {
  ai_provider: text
    .toLowerCase()
    .pipe(z.enum(MODEL_PROVIDERS, `expected one of ${MODEL_PROVIDERS.join(', ')}`)),
  ai_base_url: baseUrlSchema,
  ai_model: text.regex(/^[\x21-\x7e]{1,200}$/, 'expected the name of a model, without spaces'),
  ai_timeout: z.coerce.number('expected a number of seconds').min(1).max(3600),
  ai_api_key: apiKey,
  crtsh_base_url: baseUrlSchema,
  certspotter_base_url: baseUrlSchema,
  wayback_base_url: baseUrlSchema,
  commoncrawl_base_url: baseUrlSchema,
  rdap_base_url: baseUrlSchema,
  github_base_url: baseUrlSchema,
  email_provider: text
    .toLowerCase()
    .pipe(z.enum(EMAIL_PROVIDERS, `expected one of ${EMAIL_PROVIDERS.join(', ')}`)),
  smtp_host: text.regex(/^[\w.:-]{1,253}$/, 'expected a host name or an address'),
  smtp_port: z.coerce.number('expected a port').pipe(portSchema),
  smtp_user: text.min(1),
  smtp_password: z.string(),
  sendgrid_base_url: baseUrlSchema,
  sendgrid_api_key: apiKey,
  mailgun_base_url: baseUrlSchema,
  mailgun_domain: text.regex(/^\w[\w.-]{0,252}$/, 'expected a domain name'),
  mailgun_api_key: apiKey,
  mail_from: emailSchema,
  nvd_base_url: baseUrlSchema,
  nvd_api_key: apiKey,
  nvd_pause: z.coerce.number('expected a number of seconds').min(0).max(60),
  kev_base_url: baseUrlSchema,
  epss_base_url: baseUrlSchema,
  retire_base_url: baseUrlSchema,
  endoflife_base_url: baseUrlSchema,
  templates_base_url: baseUrlSchema,
};

export type ExternalKey = keyof typeof EXTERNAL_SCHEMAS;
export const EXTERNAL_KEYS = Object.keys(EXTERNAL_SCHEMAS) as ExternalKey[];

/**
 * The secrets that are stored sealed, each with the settings that say where it is sent. Changing one of those
 * forgets the secret, so save them first.
 */
export const SEALED_KEYS: Partial<Record<ExternalKey, readonly ExternalKey[]>> = {
  smtp_password: ['smtp_host', 'smtp_port'],
  sendgrid_api_key: ['sendgrid_base_url'],
  mailgun_api_key: ['mailgun_base_url'],
};

export function isSecretKey(key: string): boolean {
  return /_(?:api_key|password)$/.test(key);
}
