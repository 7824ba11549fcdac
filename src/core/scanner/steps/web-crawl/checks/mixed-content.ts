import type { Detection } from '../../../engine/check.js';
import type { Fix } from '../../../fixes/fix.js';
import type { Page } from '../../../web/pages/page.js';
import type { PageCheck } from '../../../web/pages/page-check.js';

const MAX_SOURCES = 10;
const REMEDIATION = 'Load the resource over HTTPS.';

const ONLY_HTTPS: Fix = {
  action: 'Load everything over HTTPS',
  advice: {
    wordpress: 'change the site and home URLs to https://, and replace http:// in the stored content.',
  },
};

export const mixedActiveContent: PageCheck = {
  id: 'mixed-active-content',
  title: 'Mixed content: code or forms over HTTP',
  description:
    'An HTTPS page loads a script, style or frame, or sends a form, over plain HTTP. ' +
    'Browsers block it or warn; where they do not, an attacker on the path controls the page.',
  severity: 'medium',
  cwe: [319],
  remediation: REMEDIATION,
  topics: ['encryption'],
  fix: ONLY_HTTPS,
  appliesTo: isRenderedSecurely,
  judge: (page) => judgeMixed(page, [...urlsUsed(page, 'active'), ...page.forms.map(({ action }) => action)]),
};

export const mixedPassiveContent: PageCheck = {
  id: 'mixed-passive-content',
  title: 'Mixed content: images or media over HTTP',
  description: 'An HTTPS page loads an image or media over plain HTTP, where it can be seen and replaced.',
  severity: 'low',
  cwe: [319],
  remediation: REMEDIATION,
  topics: ['encryption'],
  fix: ONLY_HTTPS,
  appliesTo: isRenderedSecurely,
  judge: (page) => judgeMixed(page, urlsUsed(page, 'passive')),
};

function isRenderedSecurely({ url, kind }: Page): boolean {
  return url.protocol === 'https:' && (kind === 'html' || kind === 'css');
}

function urlsUsed(page: Page, use: 'active' | 'passive'): URL[] {
  return page.links.filter((link) => link.use === use).map(({ url }) => url);
}

/** One finding for each insecure source, however many pages use it. */
function judgeMixed(page: Page, urls: readonly URL[]): Detection[] {
  if (/upgrade-insecure-requests/i.test(page.contentSecurityPolicy)) return [];

  const bySource = new Map(
    urls
      .filter(({ protocol }) => protocol === 'http:')
      .toReversed()
      .map((url) => [url.origin, url]),
  );
  return [...bySource].slice(0, MAX_SOURCES).map(([source, url]) => ({
    location: page.url.href,
    cause: page.url.origin,
    parameter: source,
    evidence: page.evidence(`The page uses ${page.quote(url.href)}`, url.href),
  }));
}
