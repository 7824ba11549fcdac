import type { BrowserContext } from 'playwright-core';
import type { BrowserState } from '../http/identity.js';

/** Gives a new context an identity's cookies and storage. */
export async function restoreState(
  context: BrowserContext,
  { cookies, origins }: BrowserState,
): Promise<void> {
  const databases = origins.filter(({ indexedDB }) => indexedDB);
  if (databases.length > 0) await context.setStorageState({ cookies: [], origins: databases });
  // One by one, as a cookie that Chromium refuses would fail them all.
  await Promise.all(cookies.map((cookie) => context.addCookies([cookie]).catch(() => {})));
  if (origins.length === 0) return;
  // What the page has changed since is left as it is.
  await context.addInitScript(`{
    const kept = ${JSON.stringify(origins)}.find(({ origin }) => origin === location.origin);
    for (const area of ['localStorage', 'sessionStorage'])
      for (const { name, value } of kept?.[area] ?? [])
        if (self[area].getItem(name) === null) self[area].setItem(name, value);
  }`);
}
