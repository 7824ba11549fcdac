import * as z from 'zod';
import { hostOf } from '../../../platform/net/host.js';
import type { Task } from '../../engine/step.js';
import { type PageForm, pageOf } from '../../web/pages/page.js';
import { isCsrfToken } from '../../web/requests/csrf-tokens.js';
import { isTypedIn } from '../../web/requests/submission.js';
import { csrf } from './checks/registry.js';

const NAMES_A_REPEAT = /conf|again|repeat|retype|verif|2\]?$/i;

/**
 * A new password and its repeat, sent by GET with nothing that a forger lacks. A browser sends even `SameSite=Lax`
 * cookies with a link, and no `Origin` header. A form without a method is left out, as a script usually sends it.
 */
export function isForgeableByLink({ declaresGet, fields }: PageForm): boolean {
  const typed = fields.filter(isTypedIn);
  const isRepeated =
    NAMES_A_REPEAT.test(typed[1]?.name ?? '') ||
    typed.every(({ autocomplete }) => autocomplete.includes('new-password'));
  const isShaped = typed.length === 2 && typed.every(({ type, name }) => type === 'password' && name !== '');
  return declaresGet === true && isShaped && isRepeated && !fields.some(isCsrfToken);
}

/** Such a form is never sent, so it is judged by its page. */
export const passwordFormTask: Task<{ url: string; action: string }> = {
  id: 'web_security_advanced.password-forms',
  step: 'web_security_advanced',
  input: z.object({ url: z.string(), action: z.string() }),
  checks: [csrf.id],
  concurrency: { total: 16, perHost: 2 },
  priority: 'late',
  describe: ({ url, action }) => ({ host: hostOf(url), place: url, identity: action }),

  async run({ url, action }, unit) {
    const page = pageOf(await unit.http.get(new URL(url)), unit);
    if (!unit.http.hasIdentity(page.url))
      return unit.cover({
        status: 'skipped',
        reason: 'Not tested: a forged form needs a user who is signed in',
      });
    const isOpen = page.forms.some((form) => form.action.pathname === action && isForgeableByLink(form));
    if (isOpen && unit.http.hasCrossSiteCredentials(page.url)) {
      const summary = `The form for ${action} sets a password by GET, and has neither a token nor a field for the current one. It was not sent, so a check of the Referer header would not have shown`;
      unit.report(csrf, {
        location: url,
        severity: 'high',
        confidence: 'likely',
        evidence: page.evidence(summary),
      });
    }
    unit.cover({ status: 'completed' });
  },
};
