import { headerValue } from '../../../../platform/net/http-message.js';
import { ANONYMOUS } from '../../../../shared/contracts/sign-in.js';
import { type EvidenceResponse, evidenceOf } from '../../../web/pages/evidence.js';
import { pageOf } from '../../../web/pages/page.js';
import { resolveUrl } from '../../../web/pages/resolve-url.js';
import { newForeignHost } from '../foreign-origin.js';
import type { PageProbe } from '../page-probe.js';

export const hostHeaderInjection: PageProbe = {
  id: 'host-header-injection',
  title: 'Host header injection',
  description:
    'The site builds URLs from a header that the client sets, which can poison caches and password-reset links.',
  severity: 'low',
  cwe: [644],
  remediation:
    "Build URLs from a configured base URL, and refuse requests whose Host is not one of the site's own.",
  topics: ['application'],
  fix: {
    action: 'Accept only your own host names',
    advice: {
      nginx:
        'list your names in server_name, add a default_server that does "return 444;", and overwrite X-Forwarded-Host.',
      apache:
        'set ServerName and "UseCanonicalName On", and make the first virtual host one that refuses everything.',
      iis: 'give every binding of the site a host name.',
      laravel: 'turn on the TrustHosts middleware.',
      django: 'list your names in ALLOWED_HOSTS, without "*".',
      flask: 'list your names in TRUSTED_HOSTS (from Flask 3.1).',
      aspnet: 'list your names under AllowedHosts in appsettings.json, in place of "*".',
      rails: 'list your names in config.hosts.',
    },
  },

  async run(page, unit) {
    const { url } = page;
    // A page that names no host of its own cannot be made to name another.
    if (!page.text.includes(url.hostname) && !page.header('location')?.includes(url.hostname))
      return undefined;

    for (const header of ['host', 'x-forwarded-host']) {
      const attempt = async (host = newForeignHost()): Promise<EvidenceResponse | undefined> => {
        // Another Host may reach another application, which must not be given the user's credentials.
        const response = await unit.http.send({
          url,
          headers: { [header]: host },
          as: header === 'host' ? ANONYMOUS : undefined,
        });
        const { links, forms } = pageOf(response, unit);
        const urls = [
          resolveUrl(headerValue(response, 'location') ?? '', url),
          ...links.map((link) => link.url),
          ...forms.map(({ action }) => action),
        ];
        const poisoned = urls.find((candidate) => candidate?.hostname === host);
        // The error page or redirect of another virtual host is not this page.
        return poisoned && response.status === page.status ? { response, excerpt: poisoned.href } : undefined;
      };
      const probe = await attempt();
      const repeat = probe && (await attempt());
      if (!probe || !repeat) continue;
      const evidence = evidenceOf(
        `The ${header} header ends up in ${probe.excerpt}`,
        [probe, { response: page.response }, repeat],
        unit.redactor,
      );
      return { location: url.href, cause: url.origin, parameter: header, evidence };
    }
    return undefined;
  },
};
