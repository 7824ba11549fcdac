import * as z from 'zod';
import type { SignInTab } from '../../../../platform/net/browser/sign-in-tab.js';
import { isCookieFor } from '../../../../platform/net/http/cookies.js';
import type { BrowserState } from '../../../../platform/net/http/identity.js';
import { headerValues } from '../../../../platform/net/http-message.js';
import { parseJson } from '../../../../shared/readers/parse-json.js';
import { isDistinctive, isSecretName } from '../../../../shared/redaction/fields.js';
import { storageItemsSchema } from '../../../engine/plan.js';
import { type Attempt, secretsInCookies } from '../attempt.js';
import type { SignInTraffic } from './traffic.js';

const READ_STORAGE = `[localStorage, sessionStorage].map((area) => Object.entries(area).map(([name, value]) => ({ name, value })))`;
const storageSchema = z.tuple([storageItemsSchema, storageItemsSchema]);

/** Gives the identity what the tab has: the application's cookies and storage, and the tokens that it sends. */
export async function takeOverTab(tab: SignInTab, traffic: SignInTraffic, attempt: Attempt): Promise<void> {
  const { identity, headers, origins } = attempt;
  const setByApplication = new Set<string>();
  for (const { kind, response } of traffic.responses) {
    const lines = headerValues(response, 'set-cookie');
    for (const line of lines) setByApplication.add(line.replace(/=.*/s, '').trim());
    identity.cookies.keep(response);
    attempt.redact(secretsInCookies(lines));
    if (kind === 'data') headers.learn(response.request, response);
    if (lines.length > 0 || headers.for(response.url).length > 0) origins.add(response.url.origin);
  }

  const [main] = traffic.isOwn(tab.url) ? await tab.evaluate(READ_STORAGE) : [];
  const [localStorage = [], sessionStorage = []] = storageSchema.safeParse(main?.value).data ?? [];
  const { origin } = tab.url;
  // A script may have set further cookies. A provider's, on another port of the host, are none of the application's.
  const cookies = (await tab.context.cookies()).filter(
    ({ name, httpOnly }) => !httpOnly || setByApplication.has(name),
  );
  const tokens = headers.for(tab.url).map(({ value }) => value.split(' ').at(-1) ?? value);
  const isKeptElsewhere = (token: string): boolean =>
    !JSON.stringify([localStorage, sessionStorage, cookies]).includes(token);
  const indexedDB = tokens.some(isKeptElsewhere) ? await databasesOf(tab, origin) : undefined;
  if (main) origins.add(origin);
  takeOverState(
    { cookies, origins: main ? [{ origin, localStorage, sessionStorage, indexedDB }] : [] },
    attempt,
  );
}

export function takeOverState({ cookies, origins }: BrowserState, attempt: Attempt): void {
  const { identity } = attempt;
  const stored = origins.map(({ origin }) => origin);
  const known = new Set([...attempt.origins, ...stored]);
  for (const origin of new Set([...known, ...attempt.targets.map((url) => url.origin)])) {
    // A target on another port of the host is another application.
    const mayHave = known.has(origin) ? cookies : cookies.filter(({ domain }) => domain.startsWith('.'));
    const own = mayHave.filter((cookie) => isCookieFor(cookie, new URL(origin)));
    identity.cookies.takeOver(own, origin);
    if (own.length > 0 || stored.includes(origin)) attempt.origins.add(origin);
    attempt.redact(secretsInCookies(own.map(({ name, value }) => `${name}=${value}`)));
  }
  identity.storage = [...identity.storage.filter(({ origin }) => !stored.includes(origin)), ...origins];
  attempt.redact(tokensInStorage(origins));
}

/** What the storage holds under the name of a credential. Its other values, such as a user's id, may be in URLs. */
export function tokensInStorage(origins: BrowserState['origins']): string[] {
  const tokensIn = (name: string, value: unknown, depth: number): string[] => {
    if (depth > 4 || value === null) return [];
    if (typeof value === 'object')
      return Object.entries(value).flatMap(([key, item]) => tokensIn(key, item, depth + 1));
    if (typeof value !== 'string') return [];
    if (/^[{["]/.test(value)) return tokensIn(name, parseJson(value), depth + 1);
    return isSecretName(name) && isDistinctive(value) && value.length <= 4096 ? [value] : [];
  };
  return origins
    .flatMap(({ localStorage, sessionStorage = [] }) => [...localStorage, ...sessionStorage])
    .flatMap(({ name, value }) => tokensIn(name, value, 0));
}

async function databasesOf(tab: SignInTab, origin: string): Promise<unknown[] | undefined> {
  const { origins }: BrowserState = await tab.context.storageState({ indexedDB: true });
  const found = origins.find((one) => one.origin === origin)?.indexedDB;
  return found?.length ? found : undefined;
}
