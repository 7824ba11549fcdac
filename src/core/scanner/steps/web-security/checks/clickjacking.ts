import { headerFix } from '../../../fixes/headers.js';
import { FRAMING_REMEDIATION, mayBeFramed } from '../../../web/pages/framing.js';
import type { PageCheck } from '../../../web/pages/page-check.js';

export const clickjacking: PageCheck = {
  id: 'clickjacking',
  title: 'Clickjacking: a page with actions can be framed',
  description:
    'Another site can lay this page invisibly over its own, and have a visitor submit its form unawares.',
  severity: 'low',
  cwe: [1021],
  remediation: FRAMING_REMEDIATION,
  topics: ['application'],
  fix: headerFix('X-Frame-Options'),
  imported: { title: [/^frameable response|\bclickjacking\)?$/i], rank: 10 },
  appliesTo: (page) => page.isDocument && page.forms.some(({ method }) => method === 'POST'),
  judge(page) {
    if (!mayBeFramed(page)) return [];
    return [
      {
        location: page.url.href,
        cause: page.url.origin,
        evidence: page.evidence('The page has a POST form, and any site may frame it'),
      },
    ];
  },
};
