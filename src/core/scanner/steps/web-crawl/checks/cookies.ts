import { Cookie } from 'tough-cookie';
import { headerValues } from '../../../../platform/net/http-message.js';
import type { Detection } from '../../../engine/check.js';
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
