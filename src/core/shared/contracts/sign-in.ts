import * as z from 'zod';
import { inputFileSchema } from './input-file.js';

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

const secret = z.string().min(1);

export const loginSchema = z.strictObject({
  /** Where the sign-in starts. By default, the first target. */
  url: z.string().optional(),
  /** Left out where a password alone signs in. */
  user: z.string().optional(),
  password: secret,
  /** The base32 secret of a one-time code, or its `otpauth:` URI. */
  totp: secret.optional(),
});

/** OAuth 2 client credentials. */
export const oauthClientSchema = z.strictObject({
  token_url: z.string(),
  client_id: z.string().min(1),
  client_secret: secret,
  scope: z.string().optional(),
  audience: z.string().optional(),
  /** Where the secret goes. By default, in a Basic header. */
  client_auth: z.enum(['basic', 'body']).optional(),
});
export type OAuthClient = z.infer<typeof oauthClientSchema>;

/** Someone whom a scan acts as, and how they sign in. */
export const identitySchema = z.strictObject({
  name: identityNameSchema,
  login: loginSchema.optional(),
  /** A session that Playwright saved. */
  storage_state: inputFileSchema.optional(),
  oauth2: oauthClientSchema.optional(),
  /** By name, or each as `Name: value`. Sent to the targets alone. */
  headers: z.union([z.record(z.string(), z.string()), z.array(z.string())]).optional(),
});
export type IdentityRequest = z.infer<typeof identitySchema>;

/** The steps of a sign-in, as a failure names them. */
export const SIGN_IN_STEPS = {
  open: 'opening the page',
  form: 'finding the form',
  user: 'the user name',
  password: 'the password',
  code: 'the one-time code',
  provider: 'the identity provider',
  token: 'the request for a token',
  session: 'checking the session',
} as const;
export type SignInStep = keyof typeof SIGN_IN_STEPS;

/** The name of a scan's file that shows where its sign-in failed. */
export const SIGN_IN_SCREENSHOT = 'sign-in.png';

/** How one identity fared in a test of its sign-in. */
export const signInResultSchema = z.object({
  name: z.string(),
  /** `untested` is an identity that has only headers, which are sent as they are. */
  status: z.enum(['signed_in', 'failed', 'untested']),
  /** What shows that it is signed in, or why it is not. */
  message: z.string(),
  step: z.enum(Object.keys(SIGN_IN_STEPS) as SignInStep[]).nullable(),
  /** Of the page at which it failed: a PNG image in base64. */
  screenshot: z.string().nullable(),
});
export type SignInResult = z.infer<typeof signInResultSchema>;
