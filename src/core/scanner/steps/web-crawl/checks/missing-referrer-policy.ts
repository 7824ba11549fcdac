import { ABSENT } from '../../../fixes/guidance.js';
import { headerFix } from '../../../fixes/headers.js';
import { ofOrigin, type PageCheck } from '../../../web/pages/page-check.js';

export const missingReferrerPolicy: PageCheck = {
  id: 'missing-referrer-policy',
  title: 'Missing Referrer-Policy header',
  description:
    'Current browsers have a safe default, but older ones tell other sites the full URL of the page.',
  severity: 'info',
  cwe: [200],
  remediation: 'Send "Referrer-Policy: strict-origin-when-cross-origin", or a stricter one.',
  topics: ['configuration'],
  fix: headerFix('Referrer-Policy'),
  imported: { title: [/referrer-policy/i, ABSENT], rank: 8 },
  appliesTo: (page) => page.isDocument,
  judge(page) {
    if (page.header('referrer-policy') || page.document.meta.has('referrer')) return [];
    return [ofOrigin(page, 'The page has no Referrer-Policy')];
  },
};
