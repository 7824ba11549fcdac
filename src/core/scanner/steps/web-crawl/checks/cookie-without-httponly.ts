import { ABSENT } from '../../../fixes/guidance.js';
import type { PageCheck } from '../../../web/pages/page-check.js';
import { cookieFix } from './cookie-fix.js';
import { COOKIE_RETEST, judgeCookies } from './cookies.js';

const MEANT_FOR_SCRIPTS = /[cx]srf/i;

export const cookieWithoutHttpOnly: PageCheck = {
  id: 'cookie-without-httponly',
  title: 'Cookie without the HttpOnly flag',
  description: 'Scripts can read the cookie, so an injected one could steal it.',
  severity: 'low',
  cwe: [1004],
  retest: COOKIE_RETEST,
  remediation: "Add the HttpOnly attribute, unless the site's own scripts must read the cookie.",
  topics: ['configuration'],
  fix: cookieFix('HttpOnly'),
  softwareIn: ({ parameter }) => ({ cookie: parameter }),
  imported: { title: [/cookie/i, /http-?only/i, ABSENT], rank: 1, cwe: [1004] },
  judge: (page) =>
    judgeCookies(page, ({ httpOnly, key }) =>
      httpOnly || MEANT_FOR_SCRIPTS.test(key) ? undefined : 'is set without HttpOnly',
    ),
};
