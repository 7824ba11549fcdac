import type { Check } from '../../../engine/check.js';
import { evidenceOf } from '../../../web/pages/evidence.js';
import type { SecurityTxt } from '../text-fields.js';
import { SECURITY_TXT_FIX } from './fixes.js';

export const securityTxtMissing: Check<SecurityTxt> = {
  id: 'security-txt-missing',
  title: 'No security.txt',
  description: 'Someone who finds a flaw has no stated way to report it.',
  severity: 'info',
  cwe: [],
  remediation: 'Serve /.well-known/security.txt with a Contact and an Expires line, as RFC 9116 describes.',
  topics: ['configuration'],
  fix: SECURITY_TXT_FIX,

  judge({ origin, response, fields, redactor }) {
    if (fields) return [];
    const summary = `${response.url.pathname} answers ${response.status}, and not with such a file.`;
    return [{ location: origin, evidence: evidenceOf(summary, [{ response }], redactor) }];
  },
};
