import { ABSENT } from '../../../fixes/guidance.js';
import type { PageCheck } from '../../../web/pages/page-check.js';
import { cookieFix } from './cookie-fix.js';
import { COOKIE_RETEST, judgeCookies } from './cookies.js';

export const cookieWithoutSecure: PageCheck = {
  id: 'cookie-without-secure',
  title: 'Cookie without the Secure flag',
  description: 'Browsers also send the cookie over plain HTTP, where anyone on the path can read it.',
  severity: 'low',
  cwe: [614],
  retest: COOKIE_RETEST,
  remediation: 'Add the Secure attribute to the cookie.',
  topics: ['encryption', 'configuration'],
  fix: cookieFix('Secure'),
  softwareIn: ({ parameter }) => ({ cookie: parameter }),
  imported: { title: [/cookie/i, /\bsecure\b/i, ABSENT], rank: 3, cwe: [614] },
  appliesTo: (page) => page.url.protocol === 'https:',
  judge: (page) => judgeCookies(page, ({ secure }) => (secure ? undefined : 'is set without Secure')),
};
