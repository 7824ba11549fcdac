import * as z from 'zod';
import type { InputFile } from '../shared/contracts/input-file.js';
import {
  type IdentityRequest,
  identityNameSchema,
  identitySchema,
  MAX_IDENTITIES,
  oauthClientSchema,
} from '../shared/contracts/sign-in.js';
import { ParapetError } from '../shared/support/errors.js';

// YAML makes numbers of some names and ids.
const text = z.union([z.string(), z.number().transform(String)]);
const variable = z
  .string()
  .regex(/^[a-z_]\w*$/i, 'expected the name of a variable, without $')
  .optional();
// As a number, a password such as 0123 would lose its zero.
const secret = z.string('expected text in quotes').optional();

/** Identities as a settings file or a program on this machine gives them. They may name variables and files. */
export const identitySettingsSchema = z
  .array(
    z.strictObject({
      name: text.pipe(identityNameSchema),
      login: z
        .strictObject({
          url: z.string().optional(),
          user: text.optional(),
          password: secret,
          password_env: variable,
          totp: secret,
          totp_env: variable,
        })
        .optional(),
      storage_state: z.union([z.string(), identitySchema.shape.storage_state]).optional(),
      oauth2: oauthClientSchema
        .extend({ client_id: text, client_secret: secret, client_secret_env: variable })
        .optional(),
      headers: z
        .union([z.record(z.string(), text), z.array(z.string())], 'expected "Name: value" for each header')
        .optional(),
    }),
  )
  .max(MAX_IDENTITIES);
export type IdentitySettings = z.infer<typeof identitySettingsSchema>;

/** Reads the variables and files that identities name. Never for what a server was sent. */
export function resolveIdentities(
  settings: IdentitySettings,
  readFile: (path: string) => Promise<InputFile>,
): Promise<IdentityRequest[]> {
  return Promise.all(
    settings.map(async ({ login, oauth2, storage_state: saved, ...rest }) => {
      const identity: IdentityRequest = {
        ...rest,
        storage_state: typeof saved === 'string' ? await readFile(saved) : saved,
      };
      const secretOf = (key: string, given: string | undefined, variableName: string | undefined): string => {
        const value = variableName === undefined ? given : process.env[variableName];
        if (value) return value;
        const lack =
          variableName === undefined
            ? `has no ${key}_env`
            : `needs the variable ${variableName}, which is not set`;
        throw new ParapetError(`The identity "${rest.name}" ${lack}.`);
      };
      if (login) {
        const { password, password_env, totp, totp_env, ...where } = login;
        identity.login = { ...where, password: secretOf('password', password, password_env) };
        if (totp || totp_env) identity.login.totp = secretOf('totp', totp, totp_env);
      }
      if (oauth2) {
        const { client_secret, client_secret_env, ...client } = oauth2;
        identity.oauth2 = {
          ...client,
          client_secret: secretOf('client_secret', client_secret, client_secret_env),
        };
      }
      return identity;
    }),
  );
}
