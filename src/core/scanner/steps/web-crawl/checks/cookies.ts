import { Cookie } from 'tough-cookie';
import { headerValues } from '../../../../platform/net/http-message.js';
import type { Detection } from '../../../engine/check.js';
import type { CheckRetestRules } from '../../../engine/retest-rules.js';
import type { Page } from '../../../web/pages/page.js';
import { ofOrigin } from '../../../web/pages/page-check.js';

// A site that names a new cookie in every response must not get a finding for each.
const VARYING_PART = /[\da-f]{16,}|\d{4,}|(?<=^ASPSESSIONID)[A-Z]{8}$/gi;

/** One detection for each cookie that the page sets and that has the flaw. A cookie being deleted has none. */
export function judgeCookies(page: Page, flawOf: (cookie: Cookie) => string | undefined): Detection[] {
  return headerValues(page.response, 'set-cookie').flatMap((line) => {
    const cookie = line.length <= 8192 ? Cookie.parse(line) : undefined;
    const flaw = cookie && cookie.value !== '' && cookie.TTL() > 0 ? flawOf(cookie) : undefined;
    if (!cookie || !flaw) return [];
    const name = page.quote(cookie.key, 100);
    return [ofOrigin(page, `The cookie ${name} ${flaw}`, name.replace(VARYING_PART, '*'))];
  });
}

export const COOKIE_RETEST: CheckRetestRules = {
  // A site does not set a cookie that the client has already. `*` stands for the varying part of the name.
  whyUnseen(response, name) {
    const start = `${name ?? ''}=`.replace(/\*.*/s, '');
    const hasCookies = response.userHeaders.some((header) => header.toLowerCase() === 'cookie');
    const isSet = headerValues(response, 'set-cookie').some((line) => line.startsWith(start));
    return hasCookies && !isSet ? 'The signed-in session was not given the cookie again' : undefined;
  },
};
