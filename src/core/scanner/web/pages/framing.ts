import type { Page } from './page.js';

export const FRAMING_REMEDIATION =
  'Send "X-Frame-Options: DENY", or frame-ancestors in the Content-Security-Policy header.';

export function mayBeFramed(page: Page): boolean {
  // Browsers heed neither in a <meta> tag.
  const hasOptions = /(?:^|,)\s*(?:deny|sameorigin)\s*(?:,|$)/i.test(page.header('x-frame-options') ?? '');
  const hasPolicy = /(?:^|[;,])\s*frame-ancestors\b(?![^;,]*\s(?:\*|https?:)\s*(?:[;,\s]|$))/i.test(
    page.header('content-security-policy') ?? '',
  );
  return !hasOptions && !hasPolicy;
}
