import { headerValues, isRedirect, type ResponseHead } from '../../../platform/net/http-message.js';
import type { Document } from './document.js';
import { extractScript } from './script.js';

const URL_HEADERS = ['content-location', 'sourcemap', 'x-sourcemap', 'x-pingback'];
const POLICY_HEADERS = ['content-security-policy', 'content-security-policy-report-only'];

/** The URLs in a response's headers, but for the destination of a redirect. */
export function extractHeaders(head: ResponseHead, document: Document): void {
  const mention = (url: string): unknown => document.add({ url: asUtf8(url), use: 'mention' });
  const valuesOf = (...names: string[]): string[] => names.flatMap((name) => headerValues(head, name));

  valuesOf(...URL_HEADERS, ...(isRedirect(head) ? [] : ['location'])).forEach(mention);
  valuesOf('refresh').map(refreshTarget).forEach(mention);
  for (const [, url = ''] of valuesOf('link')
    .join()
    .matchAll(/<([^<>]+)>/g))
    mention(url);
  extractReportUris(asUtf8(valuesOf(...POLICY_HEADERS).join(';')), document);
  extractScript(valuesOf('report-to', 'reporting-endpoints').join(), document);
}

export function extractReportUris(policy: string, document: Document): void {
  for (const [, url = ''] of policy.matchAll(/\breport-uri +([^\s;,]+)/gi))
    document.add({ url, use: 'mention' });
}

/** The URL of `5; url='/next'`, or nothing. */
export function refreshTarget(refresh: string): string {
  return /^[\d.\s]*[;,]\s*(?:url\s*=\s*)?["']?([^"']*)/i.exec(refresh.slice(0, 4096))?.[1]?.trim() ?? '';
}

/** Headers are read as Latin-1, but servers put UTF-8 in URLs. */
export function asUtf8(value: string): string {
  const decoded = Buffer.from(value, 'latin1').toString();
  return decoded.includes('\ufffd') || /[^\0-\xff]/u.test(value) ? value : decoded;
}
