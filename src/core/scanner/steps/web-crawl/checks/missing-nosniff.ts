import { ABSENT } from '../../../fixes/guidance.js';
import { headerFix } from '../../../fixes/headers.js';
import { ofOrigin, type PageCheck } from '../../../web/pages/page-check.js';

export const missingNosniff: PageCheck = {
  id: 'missing-x-content-type-options',
  title: 'Missing X-Content-Type-Options header',
  description:
    'Browsers may guess the type of a response, and run as a script or a page what was meant as data.',
  severity: 'low',
  cwe: [693],
  remediation: 'Send "X-Content-Type-Options: nosniff" with every response.',
  topics: ['configuration'],
  fix: headerFix('X-Content-Type-Options'),
  imported: { title: [/x-content-type-options/i, ABSENT], rank: 7 },
  appliesTo: (page) => page.isDocumentOrStart,
  judge(page) {
    if (/^\s*nosniff\s*(?:,|$)/i.test(page.header('x-content-type-options') ?? '')) return [];
    return [ofOrigin(page, 'The response has no "X-Content-Type-Options: nosniff" header')];
  },
};
