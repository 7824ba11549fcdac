import { resolveIdentities } from '../../core/api/identity-settings.js';
import type { FreshCredentials, ScanRequest } from '../../core/shared/contracts/request.js';
import { ParapetError } from '../../core/shared/support/errors.js';
import type { Settings } from '../config/keys.js';
import { type Layer, mergeLayers } from '../config/layers.js';
import type { Flags } from '../support/options.js';
import { readScanFiles, readTextFile } from './scan-files.js';

type SignIn = Pick<ScanRequest, 'login' | 'storage_state' | 'identities'>;

/** For a new scan. A settings file that merely lies in the folder may give a name, but not start a sign-in. */
export function signInOf(flags: Flags, layers: readonly Layer[]): Promise<SignIn> {
  const [settings, meant] = [mergeLayers(layers), meantSettings(flags, layers)];
  if (settings.login_user !== undefined && meant.login_url === undefined && meant.login_user === undefined)
    throw new ParapetError('The login_user of a file that --config does not name needs --login-url.');
  return readSignIn(settings);
}

async function readSignIn(settings: Settings): Promise<SignIn> {
  const { storage_state: saved, identities } = settings;
  return {
    login: loginOf(settings),
    storage_state: saved === undefined ? undefined : await readTextFile(saved),
    identities: identities && (await resolveIdentities(identities, readTextFile)),
  };
}

/** The password has no flag, which every user of the machine could read. */
function loginOf({ login_url: url, login_user: user }: Settings): ScanRequest['login'] {
  if (url === undefined && user === undefined) return undefined;
  const { PARAPET_LOGIN_PASSWORD: password, PARAPET_LOGIN_TOTP: totp } = process.env;
  if (!password)
    throw new ParapetError('A sign-in needs the password in the variable PARAPET_LOGIN_PASSWORD.');
  return { url, user, password, totp: totp?.trim() || undefined };
}

/** Without a settings file that merely lies in the folder. */
function meantSettings(flags: Flags, layers: readonly Layer[]): Settings {
  const isNamed = Boolean(flags.config ?? process.env.PARAPET_CONFIG);
  return mergeLayers(layers.filter(({ source }) => isNamed || source === 'flag' || source === 'environment'));
}

export function githubToken(): string | undefined {
  return process.env.PARAPET_GITHUB_TOKEN?.trim() || undefined;
}

/** For a stored scan's targets. A settings file that merely lies in the folder may be meant for another target. */
export async function freshCredentials(flags: Flags, layers: readonly Layer[]): Promise<FreshCredentials> {
  const given = meantSettings(flags, layers);
  const { client_certificate } = await readScanFiles(flags, {});
  return {
    headers: given.headers,
    ...(await readSignIn(given)),
    proxy: mergeLayers(layers).proxy,
    client_certificate,
    callback: given.callback,
    callback_zone: given.callback_zone,
    github_token: githubToken(),
  };
}
