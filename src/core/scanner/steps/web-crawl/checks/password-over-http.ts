import type { Control } from '../../../web/extract/document.js';
import type { PageCheck } from '../../../web/pages/page-check.js';

export const passwordOverHttp: PageCheck = {
  id: 'password-over-http',
  title: 'Password form over unencrypted HTTP',
  description: 'Anyone on the path can read the password, or alter the form so that it is sent to them.',
  severity: 'medium',
  cwe: [319, 523],
  remediation: 'Serve the form, and receive it, over HTTPS only.',
  appliesTo: (page) => page.kind === 'html',
  judge: (page) =>
    page.forms.flatMap(({ fields, action }) => {
      const passwords = fields.filter(({ type }) => type === 'password');
      const field = passwords.find((one) => !isDecoy(one));
      const insecure = [action, page.url].find(({ protocol }) => protocol !== 'https:');
      if (!field || !insecure) return [];
      const summary =
        insecure === action
          ? `The form sends a password to ${page.quote(action.href)}`
          : 'The password form is served over HTTP';
      return {
        location: page.url.href,
        cause: insecure.origin,
        formerly: { cause: action.href, parameter: page.quote(passwords[0]?.name ?? '', 100) || undefined },
        evidence: page.evidence(summary, `<input type="password" name="${page.quote(field.name, 100)}">`),
      };
    }),
};

/** Sites add a field that nobody can reach, to draw off a browser's autofill or a bot. */
function isDecoy({ isOutOfReach, isRequired, autocomplete }: Control): boolean {
  return isOutOfReach && !isRequired && autocomplete !== 'current-password';
}
