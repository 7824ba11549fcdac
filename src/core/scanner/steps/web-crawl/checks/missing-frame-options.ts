import { ABSENT } from '../../../fixes/guidance.js';
import { headerFix } from '../../../fixes/headers.js';
import { FRAMING_REMEDIATION, mayBeFramed } from '../../../web/pages/framing.js';
import { ofOrigin, type PageCheck } from '../../../web/pages/page-check.js';

export const missingFrameOptions: PageCheck = {
  id: 'missing-x-frame-options',
  title: 'Missing X-Frame-Options header',
  description:
    'Another site can show the page in a frame and trick its users into clicking on it (clickjacking).',
  severity: 'low',
  cwe: [1021],
  remediation: FRAMING_REMEDIATION,
  topics: ['configuration'],
  fix: headerFix('X-Frame-Options'),
  imported: { title: [/x-frame-options|anti-clickjacking/i, ABSENT], rank: 4 },
  appliesTo: (page) => page.isDocument,
  judge(page) {
    if (!mayBeFramed(page)) return [];
    return [
      ofOrigin(page, 'The page has neither a valid X-Frame-Options header nor a frame-ancestors policy'),
    ];
  },
};
