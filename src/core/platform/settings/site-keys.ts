import * as z from 'zod';
import { emailSchema } from '../../shared/contracts/account.js';
import { lineSchema } from '../../shared/contracts/content.js';

/** How the site presents itself. These are not enforced settings, so they are kept in the site's file. */
export const SITE_SCHEMAS = {
  site_name: lineSchema(40).min(1, 'expected a name'),
  badges: z.preprocess(
    (given) => (typeof given === 'string' ? given.split(/[\n,]/).filter((badge) => badge.trim()) : given),
    z.array(lineSchema(40).min(1), 'expected a list').max(8, 'expected at most 8 badges'),
  ),
  support_email: emailSchema,
  support_phone: lineSchema(40).regex(/^\+?[\d ()./-]*\d$/, 'expected a telephone number'),
};

export type SiteKey = keyof typeof SITE_SCHEMAS;

export const SITE_KEYS = Object.keys(SITE_SCHEMAS) as SiteKey[];
