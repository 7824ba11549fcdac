import type { PageCheck } from './page-check.js';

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
      const field = fields.find(({ type }) => type === 'password');
      if (!field || (page.url.protocol === 'https:' && action.protocol === 'https:')) return [];
      const name = page.quote(field.name, 100);
      const summary =
        action.protocol === 'http:'
          ? `The form sends a password to ${page.quote(action.href)}`
          : 'The password form is served over HTTP';
      return {
        location: page.url.href,
        cause: action.href,
        parameter: name || undefined,
        evidence: page.evidence(summary, `<input type="password" name="${name}">`),
      };
    }),
};
