import { isCredential, parseHeader } from '../../platform/net/credentials.js';
import { formatTarget, parseTarget, type Target } from '../../platform/net/target.js';
import type { PlannedIdentity } from '../../scanner/engine/plan.js';
import type { ScanRequest } from '../../shared/contracts/request.js';
import { DEFAULT_IDENTITY, type IdentityRequest } from '../../shared/contracts/sign-in.js';
import { ParapetError } from '../../shared/support/errors.js';

type IdentityOptions = Pick<ScanRequest, 'identities' | 'login' | 'headers'>;

/** Checks whom a scan is to act as. `login` alone stands for one identity. */
export function planIdentities(request: IdentityOptions, targets: readonly Target[]): PlannedIdentity[] {
  const { identities = [], login, headers = [] } = request;
  if (identities.length === 0) return login ? [planIdentity({ name: DEFAULT_IDENTITY, login }, targets)] : [];

  if (login) throw new ParapetError('Give either a login or identities. Each identity has its own login.');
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
  return identities.map((identity) => planIdentity(identity, targets));
}

function planIdentity(
  { name, login, headers = [] }: IdentityRequest,
  targets: readonly Target[],
): PlannedIdentity {
  const lines = Array.isArray(headers) ? headers : Object.entries(headers).map((pair) => pair.join(': '));
  if (!login && lines.length === 0)
    throw new ParapetError(`The identity "${name}" has no way to sign in. Give it a login or headers.`);
  return {
    name,
    headers: lines.map(parseHeader),
    login: login ? { ...login, url: loginUrlOf(login.url, targets) } : null,
  };
}

/** A path alone is taken to lie at the first target. */
function loginUrlOf(text: string, targets: readonly Target[]): string {
  const [first] = targets;
  if (text.startsWith('/') && first?.kind === 'url' && first.scheme)
    return new URL(text, formatTarget(first)).href;
  const target = /^https?:\/\//i.test(text) ? parseTarget(text) : undefined;
  if (!target) throw new ParapetError('--login-url must start with http:// or https://.');
  return formatTarget(target);
}
