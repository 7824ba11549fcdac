import { ofOrigin, type PageCheck } from '../../../web/pages/page-check.js';

export const missingFrameOptions: PageCheck = {
  id: 'missing-x-frame-options',
  title: 'Missing X-Frame-Options header',
  description:
    'Another site can show the page in a frame and trick its users into clicking on it (clickjacking).',
  severity: 'low',
  cwe: [1021],
  remediation: 'Send "X-Frame-Options: DENY", or frame-ancestors in the Content-Security-Policy header.',
  appliesTo: (page) => page.isDocument,
  judge(page) {
    // Browsers heed neither in a <meta> tag.
    const hasOptions = /(?:^|,)\s*(?:deny|sameorigin)\s*(?:,|$)/i.test(page.header('x-frame-options') ?? '');
    const hasPolicy = /(?:^|[;,])\s*frame-ancestors\b(?![^;,]*\s(?:\*|https?:)\s*(?:[;,\s]|$))/i.test(
      page.header('content-security-policy') ?? '',
    );
    if (hasOptions || hasPolicy) return [];
    return [
      ofOrigin(page, 'The page has neither a valid X-Frame-Options header nor a frame-ancestors policy'),
    ];
  },
};
