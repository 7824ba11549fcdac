import { unescape as percentDecode } from 'node:querystring';
import type { Cookie as BrowserCookie } from 'playwright-core';
import { Cookie, CookieJar } from 'tough-cookie';
import { headerValues, type ResponseHead } from '../http-message.js';

const MAX_COOKIES = 50;
const MAX_COOKIE_LENGTH = 4096;
/** A longer word may be a token. */
const MAX_SETTING_LENGTH = 12;

function wordsIn(text: string): string[] {
  return percentDecode(text).match(/[\p{L}\d]+/gu) ?? [];
}

export function isCookieFor({ domain }: BrowserCookie, { hostname }: URL): boolean {
  return domain.startsWith('.') ? `.${hostname}`.endsWith(domain) : domain === hostname;
}

/** Keeps the cookies that sites set, each origin's apart, since some sites serve nothing without them. */
export class CookieStore {
  private readonly byOrigin = new Map<string, { jar: CookieJar; names: Set<string> }>();

  keep(head: ResponseHead): void {
    for (const line of headerValues(head, 'set-cookie')) {
      const cookie = line.length <= MAX_COOKIE_LENGTH ? Cookie.parse(line) : undefined;
      if (!cookie) continue;
      const store = this.byOrigin.get(head.url.origin) ?? { jar: new CookieJar(), names: new Set<string>() };
      this.byOrigin.set(head.url.origin, store);

      const name = `${cookie.key} ${cookie.path}`;
      if (store.names.size >= MAX_COOKIES && !store.names.has(name)) continue;
      if (this.isSwitchedByLink(cookie, head.url)) continue;
      store.names.add(name);
      store.jar.setCookieSync(cookie, head.url.href, { ignoreError: true });
    }
  }

  /**
   * A link such as `?lang=de` or `?rows=200` has put its own words into a cookie that was set before. Keeping that
   * would change every page while others are being compared with it.
   */
  private isSwitchedByLink({ key, value }: Cookie, url: URL): boolean {
    const before = url.search === '' ? undefined : this.keptFor(url).find((kept) => kept.key === key);
    if (!before) return false;
    const [old, asked] = [wordsIn(before.value), wordsIn(url.search)];
    const added = wordsIn(value).filter((word) => !old.includes(word));
    return (
      added.length > 0 && added.every((word) => word.length <= MAX_SETTING_LENGTH && asked.includes(word))
    );
  }

  hasAnyFor(url: URL): boolean {
    return this.byOrigin.size > 0 && this.byOrigin.has(url.origin);
  }

  keptFor(url: URL): Cookie[] {
    return this.byOrigin.get(url.origin)?.jar.getCookiesSync(url.href) ?? [];
  }

  /** Keeps those of a browser's cookies that it does not have yet. A browser reports Lax for one that said nothing. */
  takeOver(cookies: readonly BrowserCookie[], origin: string): void {
    const kept = this.byOrigin.get(origin)?.jar.getCookiesSync(origin, { allPaths: true }) ?? [];
    const lines = cookies
      .filter(({ name, value }) => !kept.some((cookie) => cookie.key === name && cookie.value === value))
      .map(({ name: key, value, path, secure, httpOnly, sameSite }) =>
        new Cookie({ key, value, path, secure, httpOnly, sameSite: sameSite.toLowerCase() }).toString(),
      );
    this.keep({ url: new URL(origin), status: 200, headers: { 'set-cookie': lines } });
  }

  forBrowser(): BrowserCookie[] {
    return [...this.byOrigin].flatMap(([origin, { jar }]) =>
      jar.getCookiesSync(origin, { allPaths: true }).map((cookie) => ({
        name: cookie.key,
        value: cookie.value,
        domain: new URL(origin).hostname,
        path: cookie.path ?? '/',
        expires: -1,
        httpOnly: cookie.httpOnly,
        secure: cookie.secure,
        sameSite: 'Lax',
      })),
    );
  }

  /**
   * The `Cookie` header for a request. The user's own cookies are never replaced.
   * @param newer Cookies that take the place of these, for this request alone.
   */
  headerFor(url: URL, ownCookies: string | undefined, newer?: CookieStore): string | undefined {
    const ahead = newer?.keptFor(url) ?? [];
    const kept = [...this.keptFor(url).filter(({ key }) => !ahead.some((one) => one.key === key)), ...ahead];
    const own = ownCookies?.split(';').map((pair) => pair.trim()) ?? [];
    const added = kept.filter(({ key }) => !own.some((pair) => pair.startsWith(`${key}=`)));
    return [...own, ...added.map((cookie) => cookie.cookieString())].join('; ') || undefined;
  }
}
