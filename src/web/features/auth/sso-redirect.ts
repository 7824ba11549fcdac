import type { ResponseOf } from '../../../core/shared/contracts/index.js';

const KEY = 'parapet-sso';

export interface SsoAttempt {
  secret: string;
  purpose: 'sign-in' | 'link';
  next: string;
}

/** Redirects to the provider. The secret stays in this tab, so only this tab can finish the sign-in. */
export function redirectToProvider(
  { url, secret }: ResponseOf<'startSso'>,
  rest: Omit<SsoAttempt, 'secret'>,
): void {
  sessionStorage.setItem(KEY, JSON.stringify({ secret, ...rest }));
  location.assign(url);
}

export function lastSsoAttempt(): SsoAttempt | null {
  return JSON.parse(sessionStorage.getItem(KEY) ?? 'null');
}
