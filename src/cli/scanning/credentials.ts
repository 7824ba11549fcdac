import type { FreshCredentials, ScanRequest } from '../../core/shared/contracts/request.js';
import { ParapetError } from '../../core/shared/support/errors.js';
import type { Settings } from '../config/keys.js';
import { type Layer, mergeLayers } from '../config/layers.js';
import type { Flags } from '../support/options.js';
import { readScanFiles } from './scan-files.js';

/** The password has no flag, which every user of the machine could read. */
export function loginOf({ login_url: url, login_user: user }: Settings): ScanRequest['login'] {
  if (url === undefined && user === undefined) return undefined;
  const password = process.env.PARAPET_LOGIN_PASSWORD;
  if (url === undefined || user === undefined || !password) {
    throw new ParapetError(
      'A sign-in needs --login-url, --login-user and the variable PARAPET_LOGIN_PASSWORD.',
    );
  }
  return { url, user, password };
}

export function githubToken(): string | undefined {
  return process.env.PARAPET_GITHUB_TOKEN?.trim() || undefined;
}

/** For a stored scan's targets. A settings file that merely lies in the folder may be meant for another target. */
export async function freshCredentials(flags: Flags, layers: readonly Layer[]): Promise<FreshCredentials> {
  const isNamed = Boolean(flags.config ?? process.env.PARAPET_CONFIG);
  const given = mergeLayers(
    layers.filter(({ source }) => isNamed || source === 'flag' || source === 'environment'),
  );
  const { client_certificate } = await readScanFiles(flags, {});
  return {
    headers: given.headers,
    login: loginOf(given),
    proxy: mergeLayers(layers).proxy,
    client_certificate,
    callback: given.callback,
    callback_zone: given.callback_zone,
    github_token: githubToken(),
  };
}
