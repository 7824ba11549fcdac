import type { PageCheck } from '../../../web/pages/page-check.js';
import { missingFrameOptions } from '../../web-crawl/checks/missing-frame-options.js';

export const clickjacking: PageCheck = {
  id: 'clickjacking',
  title: 'Clickjacking: a page with actions can be framed',
  description:
    'Another site can lay this page invisibly over its own, and have a visitor submit its form unawares.',
  severity: 'low',
  cwe: [1021],
  remediation: missingFrameOptions.remediation,
  appliesTo: (page) => page.isDocument && page.forms.some(({ method }) => method === 'POST'),
  judge(page) {
    if (missingFrameOptions.judge(page).length === 0) return [];
    return [
      {
        location: page.url.href,
        cause: page.url.origin,
        evidence: page.evidence('The page has a POST form, and any site may frame it'),
      },
    ];
  },
};
