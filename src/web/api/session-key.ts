import { forget, readStored, store } from '../support/storage.js';

/** For a browser that refuses storage. The session then lasts as long as the page. */
const unstored = new Map<string, string>();

/** Storage belongs to one origin, port included, and all of its tabs share it. Cookies go to every port. */
function nameOf(apiUrl: string): string {
  return `parapet.session-key${apiUrl}`;
}

/** The key that decrypts the session's cookies. It is useless without them. */
export function sessionKeyFor(apiUrl: string): string | undefined {
  return unstored.get(apiUrl) ?? readStored(nameOf(apiUrl)) ?? undefined;
}

export function keepSessionKey(apiUrl: string, key: string): void {
  store(nameOf(apiUrl), key);
  if (readStored(nameOf(apiUrl)) === key) unstored.delete(apiUrl);
  else unstored.set(apiUrl, key);
}

export function forgetSessionKey(apiUrl: string): void {
  unstored.delete(apiUrl);
  forget(nameOf(apiUrl));
}
