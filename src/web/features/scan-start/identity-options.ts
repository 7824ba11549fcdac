import type { IdentityRequest, ScanOrder } from '../../../core/shared/contracts/index.js';
import { entriesIn } from '../../support/forms.js';

export const WAYS = {
  password: 'Password',
  saved: 'Saved session',
  client: 'OAuth 2 client',
  headers: 'Headers only',
} as const;
export type Way = keyof typeof WAYS;

/** The name of a field of one identity. Each identity lists its number under `identity`. */
export function fieldOf(id: number | string, name: string): string {
  return `identity.${id}.${name}`;
}

export function usualNameOf(position: number): string {
  return ['first', 'second', 'third'][position] ?? `user ${position + 1}`;
}

/** What the fields of the sign-in ask for. It throws where one is half filled in. */
export function identityOptionsOf(
  form: FormData,
): Pick<ScanOrder, 'identities' | 'login' | 'storage_state' | 'headers'> {
  const identities = form.getAll('identity').map((id, position) => identityIn(form, String(id), position));
  const [first] = identities;
  if (!first || identities.length > 1 || first.oauth2) return { identities };
  return { login: first.login, storage_state: first.storage_state, headers: first.headers };
}

function identityIn(form: FormData, id: string, position: number): IdentityRequest & { headers: string[] } {
  const exact = (name: string): string => String(form.get(fieldOf(id, name)) ?? '');
  const text = (name: string): string | undefined => exact(name).trim() || undefined;
  const identity = {
    name: text('name') ?? usualNameOf(position),
    headers: entriesIn(exact('headers'), /\n/),
  };
  const way = exact('way');

  if (way === 'saved') {
    const name = text('file');
    if (!name) throw new Error('Choose the file of the saved session.');
    return { ...identity, storage_state: { name, content: exact('state') } };
  }
  if (way === 'client') {
    const [token_url, client_id, client_secret] = ['token_url', 'client_id', 'client_secret'].map(text);
    if (!token_url || !client_id || !client_secret)
      throw new Error('An OAuth 2 client needs its token URL, its id and its secret.');
    const client_auth = text('in_body') ? 'body' : undefined;
    const oauth2 = {
      token_url,
      client_id,
      client_secret,
      scope: text('scope'),
      audience: text('audience'),
      client_auth,
    } as const;
    return { ...identity, oauth2 };
  }
  const login = { url: text('url'), user: text('user'), password: exact('password'), totp: text('totp') };
  if (login.password) return { ...identity, login };
  if (Object.values(login).some(Boolean)) throw new Error('A sign-in needs its password.');
  return identity;
}
