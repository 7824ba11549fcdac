import { isCredential, parseHeader } from '../../platform/net/credentials.js';
import { formatTarget, parseTarget, type Target } from '../../platform/net/target.js';
import type { PlannedIdentity } from '../../scanner/engine/plan.js';
import { totpOf } from '../../scanner/web/sign-in/one-time-codes.js';
import type { FreshCredentials } from '../../shared/contracts/request.js';
import { DEFAULT_IDENTITY, type IdentityRequest } from '../../shared/contracts/sign-in.js';
import { ParapetError } from '../../shared/support/errors.js';
import { readStorageState } from './read-storage-state.js';

/** Checks whom a scan is to act as. `login` or `storage_state` alone stands for one identity. */
export async function planIdentities(
  { identities = [], login, storage_state, headers = [] }: FreshCredentials,
  targets: readonly Target[],
): Promise<PlannedIdentity[]> {
  if (!login && !storage_state && identities.length === 0) return [];
  const urls = targets.flatMap((target) =>
    target.kind === 'url' && target.scheme ? new URL(formatTarget(target)) : [],
  );
  if (identities.length === 0)
    return [await planIdentity({ name: DEFAULT_IDENTITY, login, storage_state }, urls)];

  if (login || storage_state)
    throw new ParapetError(
      'With identities, leave out --login-url, --login-user and --storage-state: each identity has its own.',
    );
  // Identities that shared a credential could not be told apart.
  const shared = identities.length > 1 ? headers.map(parseHeader).find(isCredential) : undefined;
  if (shared) {
    throw new ParapetError(
      `The ${shared.name} header would go with every identity. List it under the headers of those that are to send it.`,
    );
  }
  const names = identities.map(({ name }) => name.toLowerCase());
  const repeated = identities.find((_, index) => names.indexOf(names[index] ?? '') !== index);
  if (repeated) throw new ParapetError(`Two identities are named "${repeated.name}". Rename one.`);
  return Promise.all(identities.map((identity) => planIdentity(identity, urls)));
}

async function planIdentity(
  { name, login, storage_state: saved, oauth2, headers = [] }: IdentityRequest,
  targets: readonly URL[],
): Promise<PlannedIdentity> {
  const lines = Array.isArray(headers) ? headers : Object.entries(headers).map((pair) => pair.join(': '));
  const ways = [login, saved, oauth2].filter(Boolean).length;
  if (ways > 1)
    throw new ParapetError(
      'A user signs in one way: by a password, a saved session or OAuth 2. Give only one.',
    );
  if (ways + lines.length === 0)
    throw new ParapetError(
      `The identity "${name}" has no way to sign in. Give it login, storage_state, oauth2 or headers.`,
    );
  if (targets.length === 0 && ways > 0 && !/^https?:\/\//i.test(login?.url ?? ''))
    throw new ParapetError('To sign in, give the target as a URL that starts with http:// or https://.');
  if (login?.totp) {
    await totpOf(login.totp).catch(() => {
      throw new ParapetError(
        'The secret of the one-time code must be in base32, or an otpauth: URI. The code itself will not do.',
      );
    });
  }
  return {
    name,
    headers: lines.map(parseHeader),
    login: login
      ? {
          ...login,
          user: login.user || undefined,
          url: urlOf(login.url || undefined, '--login-url', targets),
        }
      : null,
    storageState: saved ? readStorageState(saved, targets) : null,
    oauth2: oauth2 ? { ...oauth2, token_url: urlOf(oauth2.token_url, 'token_url', targets) } : null,
  };
}

/** A path alone is taken to lie at the first target. A fragment is kept, as it may be a route. */
function urlOf(text: string | undefined, what: string, [first]: readonly URL[]): string {
  if (first && (text === undefined || /^[/#]/.test(text))) return new URL(text ?? '', first).href;
  if (!text || !/^https?:\/\//i.test(text))
    throw new ParapetError(`${what} must start with http://, https:// or /.`);
  return formatTarget(parseTarget(text)) + (URL.canParse(text) ? new URL(text).hash : '');
}
