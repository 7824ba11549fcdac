import * as z from 'zod';
import { daySchema } from './common.js';

const text = z.string().trim().min(1, 'must not be empty');

/** Keeps the findings that fit all of its selectors from failing a build, for a reason and for a time. */
export const suppressionSchema = z
  .strictObject({
    fingerprint: text.optional(),
    check: text.optional(),
    cve: text.optional(),
    asset: text.optional(),
    /** A URL, a path, or an asset's name and a path. `*` stands for anything. */
    location: text.optional(),
    parameter: text.optional(),
    reason: z.string('a reason is required').trim().min(1, 'a reason is required'),
    expires: daySchema,
  })
  .refine(
    ({ fingerprint, check, cve, location }) => (fingerprint ?? check ?? cve ?? location) !== undefined,
    'a fingerprint, check, cve or location is required',
  );
export type Suppression = z.infer<typeof suppressionSchema>;
