import { ofOrigin, type PageCheck } from '../../../web/pages/page-check.js';

export const missingNosniff: PageCheck = {
  id: 'missing-x-content-type-options',
  title: 'Missing X-Content-Type-Options header',
  description:
    'Browsers may guess the type of a response, and run as a script or a page what was meant as data.',
  severity: 'low',
  cwe: [693],
  remediation: 'Send "X-Content-Type-Options: nosniff" with every response.',
  appliesTo: (page) => page.isDocumentOrStart,
  judge(page) {
    if (/^\s*nosniff\s*(?:,|$)/i.test(page.header('x-content-type-options') ?? '')) return [];
    return [ofOrigin(page, 'The response has no "X-Content-Type-Options: nosniff" header')];
  },
};
