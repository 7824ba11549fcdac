import type { WebSupport } from '../engine/services.js';
import { errorStatusIn } from './classifier/control.js';
import { controlOf } from './classifier/record-control.js';
import { noteCookiePage, regainCookies } from './sign-in/cookie-pages.js';
import { FormSession } from './sign-in/form-session.js';

export const WEB_SUPPORT: WebSupport = {
  sessionOf: ({ login }, { targets }, onFailure, onSecrets) =>
    login ? new FormSession(login, targets, onFailure, onSecrets) : undefined,
  controlOf,
  errorStatusIn,
  noteCookiePage: (lead, context) => lead.kind === 'page' && noteCookiePage(lead.data, context),
  regainCookies,
};
