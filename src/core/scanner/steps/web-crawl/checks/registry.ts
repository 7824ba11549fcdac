import type { PageCheck } from '../../../web/pages/page-check.js';
import { cookieWithoutHttpOnly } from './cookie-without-httponly.js';
import { cookieWithoutSameSite } from './cookie-without-samesite.js';
import { cookieWithoutSecure } from './cookie-without-secure.js';
import { directoryListing } from './directory-listing.js';
import { missingCsp } from './missing-csp.js';
import { missingFrameOptions } from './missing-frame-options.js';
import { missingHsts } from './missing-hsts.js';
import { missingNosniff } from './missing-nosniff.js';
import { missingReferrerPolicy } from './missing-referrer-policy.js';
import { mixedActiveContent, mixedPassiveContent } from './mixed-content.js';
import { passwordOverHttp } from './password-over-http.js';
import { stackTrace } from './stack-trace.js';
import { versionDisclosure } from './version-disclosure.js';

export const PAGE_CHECKS: readonly PageCheck[] = [
  missingCsp,
  missingHsts,
  missingFrameOptions,
  missingNosniff,
  missingReferrerPolicy,
  cookieWithoutSecure,
  cookieWithoutHttpOnly,
  cookieWithoutSameSite,
  mixedActiveContent,
  mixedPassiveContent,
  passwordOverHttp,
  directoryListing,
  stackTrace,
  versionDisclosure,
];
