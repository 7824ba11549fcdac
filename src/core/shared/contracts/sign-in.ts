import * as z from 'zod';

/** The name of the anonymous user, which no identity may take. It is also stored with findings. */
export const ANONYMOUS = 'nobody';

/** The name of the identity that a scan has when it names none. */
export const DEFAULT_IDENTITY = 'user';

export const MAX_IDENTITIES = 8;

export const identityNameSchema = z
  .string()
  .trim()
  .regex(/^[\p{L}\d][\p{L}\d ._@-]{0,39}$/u, 'expected up to 40 letters, digits, spaces and . _ @ -')
  .refine((name) => name.toLowerCase() !== ANONYMOUS, `"${ANONYMOUS}" stands for the anonymous user`);

export const loginSchema = z.strictObject({ url: z.string(), user: z.string(), password: z.string().min(1) });

/** Someone whom a scan acts as, and how they sign in. */
export const identitySchema = z.strictObject({
  name: identityNameSchema,
  login: loginSchema.optional(),
  /** By name, or each as `Name: value`. Sent to the targets alone. */
  headers: z.union([z.record(z.string(), z.string()), z.array(z.string())]).optional(),
});
export type IdentityRequest = z.infer<typeof identitySchema>;
