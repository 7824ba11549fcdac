import type { WebSupport } from '../engine/services.js';
import { errorStatusIn } from './classifier/control.js';
import { controlOf } from './classifier/record-control.js';
import { noteCookiePage, regainCookies } from './sign-in/cookie-pages.js';
import { SignInSession } from './sign-in/session.js';

export const WEB_SUPPORT: WebSupport = {
  sessionOf: SignInSession.of,
  controlOf,
  errorStatusIn,
  noteCookiePage: (lead, context) => lead.kind === 'page' && noteCookiePage(lead.data, context),
  regainCookies,
};
