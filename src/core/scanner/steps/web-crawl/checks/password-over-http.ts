import { forOutermost, ownAdvice } from '../../../fixes/fix.js';
import type { Control } from '../../../web/extract/document.js';
import type { PageCheck } from '../../../web/pages/page-check.js';

export const passwordOverHttp: PageCheck = {
  id: 'password-over-http',
  title: 'Password form over unencrypted HTTP',
  description: 'Anyone on the path can read the password, or alter the form so that it is sent to them.',
  severity: 'medium',
  cwe: [319, 523],
  retest: { isFixedByHttps: true },
  remediation: 'Serve the form, and receive it, over HTTPS only.',
  topics: ['encryption', 'authentication'],
  fix: {
    action: 'Serve the site over HTTPS only',
    steps: ({ findings, stack }) => [
      ...ownAdvice(findings),
      ...forOutermost(stack, {
        nginx:
          'add a server block with "listen 443 ssl;", and leave only "return 301 https://$host$request_uri;" on port 80.',
        apache:
          'add a virtual host with "SSLEngine on", and leave only "Redirect permanent / https://YOUR-HOST/" on port 80.',
        iis: 'add an HTTPS binding, and redirect HTTP to it with a URL Rewrite rule.',
        caddy: 'name the site by its host, without http://. Caddy then gets a certificate and redirects.',
        django: 'once HTTPS works, set SECURE_SSL_REDIRECT = True.',
        aspnet: 'once HTTPS works, call app.UseHttpsRedirection().',
        rails: 'once HTTPS works, set config.force_ssl = true.',
      }),
    ],
  },
  gathersUpTo: 'medium',
  imported: { title: [/^cleartext submission of password/i], rank: 11 },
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
