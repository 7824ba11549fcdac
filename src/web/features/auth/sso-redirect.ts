import type { ResponseOf } from '../../../core/shared/contracts/index.js';

const KEY = 'parapet-sso';

export interface Departure {
  secret: string;
  purpose: 'sign-in' | 'link';
  next: string;
}

/** Leaves for the provider. The secret stays in this tab, which alone can finish what it began. */
export function depart({ url, secret }: ResponseOf<'startSso'>, rest: Omit<Departure, 'secret'>): void {
  sessionStorage.setItem(KEY, JSON.stringify({ secret, ...rest }));
  location.assign(url);
}

export function lastDeparture(): Departure | null {
  return JSON.parse(sessionStorage.getItem(KEY) ?? 'null');
}
