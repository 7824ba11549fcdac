import type { Cookie } from 'tough-cookie';
import type { Header } from '../credentials.js';

/**
 * What a browser in the scan's place would add to a request that another site's script or form makes: Basic
 * credentials, and cookies that the site has not set as SameSite=Lax or Strict. A token in a header is never added.
 */
export function crossSiteCredentials(given: readonly Header[], kept: readonly Cookie[]): Header[] {
  const basic = given.filter(({ name, value }) => /^authorization$/i.test(name) && /^basic /i.test(value));
  const own = given
    .filter(({ name }) => /^cookie$/i.test(name))
    .flatMap(({ value }) => value.split(';').map((pair) => pair.trim()));
  const isOf = (pair: string, { key }: Cookie): boolean => pair.startsWith(`${key}=`);
  const sameSite = kept.filter((cookie) => cookie.sameSite === 'lax' || cookie.sameSite === 'strict');
  const pairs = [
    ...own,
    ...kept
      .filter((cookie) => !own.some((pair) => isOf(pair, cookie)))
      .map((cookie) => cookie.cookieString()),
  ].filter((pair) => pair !== '' && !sameSite.some((cookie) => isOf(pair, cookie)));
  return [...basic, ...(pairs.length > 0 ? [{ name: 'Cookie', value: pairs.join('; ') }] : [])];
}
