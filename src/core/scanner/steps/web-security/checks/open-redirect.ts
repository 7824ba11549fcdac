import { headerValue, isRedirect } from '../../../../platform/net/http-message.js';
import { SAFE_REDIRECTS } from '../../../fixes/shared.js';
import { refreshTarget } from '../../../web/extract/headers.js';
import { resolveUrl } from '../../../web/pages/resolve-url.js';
import { type InputCheck, type ProbeResponse, showing } from '../../../web/probing/probe.js';
import { newForeignHost, seemsADestination, sendForeignUrl, staysOnPage } from '../foreign-origin.js';

const META_REFRESH =
  /<meta\b(?=[^<>]{0,500}http-equiv\s*=\s*["']?refresh)[^<>]{0,500}?content\s*=\s*(?:"([^"]*)"|'([^']*)')/i;
const SCRIPTED =
  /<script[^<>]{0,200}>\s*(?:window\.|document\.|top\.)?location(?:\.href\s*=|\s*=|\.(?:replace|assign)\()\s*["']([^"']{1,500})/i;

export const openRedirect: InputCheck = {
  id: 'open-redirect',
  title: 'Open redirect',
  description:
    'This input sends the visitor to any site, which lends your name to phishing links and can leak tokens.',
  severity: 'medium',
  cwe: [601],
  isFixedByRefusal: true,
  remediation:
    'Resolve the destination as a URL, and redirect only if its origin is your own or on a fixed list.',
  topics: ['application'],
  fix: SAFE_REDIRECTS,
  imported: { title: [/^open redirect/i], rank: 11, cwe: [601] },

  triesRejectingInput: seemsADestination,
  triesFailingRequest: seemsADestination,

  async run(input, probe) {
    if (await staysOnPage(input, probe)) return undefined;
    const { value, operation: template } = input;
    const opening = destinationOf(await sendForeignUrl(probe));
    if (!opening && !seemsADestination(input)) return undefined;
    // No spelling gets further than the application's own value, which leads nowhere either.
    const ordinary = await probe.baseline();
    if (!opening && probe.takesShortcuts && !ordinary.response.isLanding && !destinationOf(ordinary))
      return undefined;

    const own = new URL(template.url);
    const trusted = URL.canParse(value) ? new URL(value) : own;
    const spellings = [
      ...(opening?.hostname.endsWith('.invalid') ? [(host: string) => `https://${host}/`] : []),
      (host: string) => `//${host}/`,
      (host: string) => `/\\${host}/`,
      (host: string) => `${trusted.protocol}//${trusted.host}@${host}/`,
      (host: string) => `${trusted.protocol}//${trusted.hostname}.${host}/`,
      (host: string) => `https://${host}/?${trusted.href}`,
    ];
    const attempt = async (spell: (host: string) => string) => {
      const host = newForeignHost();
      const probed = await probe.sendWithoutFollowing(spell(host));
      return { probed, host, destination: destinationOf(probed), exhibit: showing(probed, host) };
    };

    for (const spell of spellings) {
      const { host, destination, exhibit } = await attempt(spell);
      if (!destination?.hostname.endsWith(host)) continue;
      const repeat = await attempt(spell);
      if (!repeat.destination?.hostname.endsWith(repeat.host)) continue;
      const control = await probe.sendWithoutFollowing(value);
      return probe.found({
        summary: `The response sends the browser to ${destination.origin}`,
        exhibits: [exhibit, showing(control), repeat.exhibit],
      });
    }
    return undefined;
  },
};

/** Where a browser would go by itself. It is never followed. */
function destinationOf({ response, text }: ProbeResponse): URL | undefined {
  const meta = META_REFRESH.exec(text)?.slice(1).join('');
  const refresh = refreshTarget(headerValue(response, 'refresh') ?? meta ?? '');
  const next = isRedirect(response)
    ? headerValue(response, 'location')
    : refresh || SCRIPTED.exec(text)?.[1]?.replaceAll('\\/', '/');
  return next ? resolveUrl(next, response.url) : undefined;
}
