import { ANONYMOUS } from '../../../../shared/contracts/sign-in.js';
import { isBlocked } from '../../../web/crawl/block-page.js';
import { evidenceOf } from '../../../web/pages/evidence.js';
import { pageOf } from '../../../web/pages/page.js';
import type { PageProbe } from '../page-probe.js';

export const cacheablePrivatePage: PageProbe = {
  id: 'cacheable-private-page',
  title: 'Private page may be cached',
  description:
    'The page needs a sign-in, but does not forbid shared caches to keep it and serve it to others.',
  severity: 'low',
  cwe: [524],
  remediation: 'Send "Cache-Control: no-store" with every page that needs a sign-in.',
  topics: ['configuration'],
  fix: {
    action: 'Keep private pages out of caches',
    advice: {
      express: "call res.set('Cache-Control', 'no-store') in the middleware that checks the sign-in.",
      php: "call header('Cache-Control: no-store') before any output.",
      django: 'put @never_cache on the views.',
      flask: 'set response.cache_control.no_store = True in an @app.after_request function.',
      java: 'call response.setHeader("Cache-Control", "no-store") in the filter that checks the sign-in.',
      aspnet:
        'put [ResponseCache(NoStore = true, Location = ResponseCacheLocation.None)] on the controllers.',
      rails: 'call no_store in a before_action.',
    },
  },

  async run(page, unit) {
    const policy = page.header('cache-control') ?? '';
    const isContent = page.isSuccess && (page.kind === 'html' || page.kind === 'json');
    if (!isContent || /no-store|private|no-cache/i.test(policy) || !unit.http.isSignedIn(page.url))
      return undefined;

    const response = await unit.http.send({ url: page.url, as: ANONYMOUS });
    if (!isBlocked(pageOf(response, unit))) return undefined;
    const summary = `An anonymous user is refused, but the page has ${policy ? `"Cache-Control: ${page.quote(policy)}"` : 'no Cache-Control'}`;
    const evidence = evidenceOf(summary, [{ response: page.response }, { response }], unit.redactor);
    return {
      location: page.url.href,
      cause: page.url.origin,
      severity: /public|s-maxage/i.test(policy) ? 'medium' : 'low',
      evidence,
    };
  },
};
