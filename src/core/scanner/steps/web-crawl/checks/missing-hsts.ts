import { headerValue } from '../../../../platform/net/http-message.js';
import { ABSENT } from '../../../fixes/guidance.js';
import { headerFix } from '../../../fixes/headers.js';
import { ofOrigin, type PageCheck } from '../../../web/pages/page-check.js';

export const missingHsts: PageCheck = {
  id: 'missing-strict-transport-security',
  title: 'Missing Strict-Transport-Security (HSTS) header',
  description: 'Browsers may still try plain HTTP first, where an attacker on the path can keep them.',
  severity: 'low',
  cwe: [319],
  remediation:
    'Send "Strict-Transport-Security: max-age=31536000; includeSubDomains" with every HTTPS response.',
  topics: ['encryption', 'configuration'],
  fix: headerFix('Strict-Transport-Security'),
  imported: { title: [/strict[ -]transport[ -]security|\bHSTS\b/i, ABSENT], rank: 6 },
  appliesTo: (page) => page.url.protocol === 'https:' && page.isDocumentOrStart,
  judge(page) {
    // Browsers heed only the first such header.
    const header = headerValue(page.response, 'strict-transport-security');
    if (Number(/(?:^|;)\s*max-age\s*=\s*"?(\d+)/i.exec(header ?? '')?.[1]) > 0) return [];
    return [
      ofOrigin(
        page,
        header
          ? 'The header has no max-age above zero'
          : 'The response has no Strict-Transport-Security header',
      ),
    ];
  },
};
