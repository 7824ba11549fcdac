import type { PageCheck } from '../../../web/pages/page-check.js';
import { judgeCookies } from './cookies.js';

const MEANT_FOR_SCRIPTS = /[cx]srf/i;

export const cookieWithoutHttpOnly: PageCheck = {
  id: 'cookie-without-httponly',
  title: 'Cookie without the HttpOnly flag',
  description: 'Scripts can read the cookie, so an injected one could steal it.',
  severity: 'low',
  cwe: [1004],
  remediation: "Add the HttpOnly attribute, unless the site's own scripts must read the cookie.",
  judge: (page) =>
    judgeCookies(page, ({ httpOnly, key }) =>
      httpOnly || MEANT_FOR_SCRIPTS.test(key) ? undefined : 'is set without HttpOnly',
    ),
};
