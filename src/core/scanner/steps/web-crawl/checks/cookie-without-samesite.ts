import { ABSENT } from '../../../fixes/guidance.js';
import type { PageCheck } from '../../../web/pages/page-check.js';
import { cookieFix } from './cookie-fix.js';
import { COOKIE_RETEST, judgeCookies } from './cookies.js';

export const cookieWithoutSameSite: PageCheck = {
  id: 'cookie-without-samesite',
  title: 'Cookie without a SameSite attribute',
  description:
    'Some browsers send the cookie with requests that other sites start, which helps request forgery.',
  severity: 'low',
  cwe: [1275],
  retest: COOKIE_RETEST,
  remediation:
    'Add SameSite=Lax or SameSite=Strict. Where other sites must send it, use SameSite=None with Secure.',
  topics: ['configuration'],
  fix: cookieFix('SameSite'),
  softwareIn: ({ parameter }) => ({ cookie: parameter }),
  imported: { title: [/cookie/i, /samesite/i, ABSENT], rank: 2, cwe: [1275] },
  judge: (page) =>
    judgeCookies(page, ({ sameSite, secure }) => {
      if (sameSite === undefined) return 'is set without SameSite';
      return sameSite === 'none' && !secure ? 'has SameSite=None without Secure' : undefined;
    }),
};
