import { ABSENT } from '../../../fixes/guidance.js';
import { headerFix, MISSING_CSP } from '../../../fixes/headers.js';
import { ofOrigin, type PageCheck } from '../../../web/pages/page-check.js';

export const missingCsp: PageCheck = {
  id: MISSING_CSP,
  title: 'Missing Content-Security-Policy header',
  description: 'Without a policy, a script that is injected into a page runs with nothing to hold it back.',
  severity: 'low',
  cwe: [693],
  remediation: "Send a Content-Security-Policy. Start from default-src 'self' and add what the pages need.",
  topics: ['configuration'],
  fix: headerFix('Content-Security-Policy'),
  imported: { title: [/content[ -]security[ -]policy(?!.*frame-ancestors)/i, ABSENT], rank: 5 },
  appliesTo: (page) => page.isDocument,
  judge(page) {
    if (page.contentSecurityPolicy !== '') return [];
    const onlyReports = page.header('content-security-policy-report-only') !== undefined;
    return [
      ofOrigin(
        page,
        onlyReports
          ? 'The policy only reports, and enforces nothing'
          : 'The page has no Content-Security-Policy',
      ),
    ];
  },
};
