import type { Check } from '../../../engine/check.js';
import { evidenceOf } from '../../../web/pages/evidence.js';
import type { SecurityTxt } from '../text-fields.js';
import { timestampOf } from '../text-fields.js';
import { SECURITY_TXT_FIX } from './fixes.js';

export const securityTxtInvalid: Check<SecurityTxt> = {
  id: 'security-txt-invalid',
  title: 'security.txt is out of date or incomplete',
  description:
    'Without a contact and a date that lies ahead, a finder cannot tell whether a report will be read.',
  severity: 'info',
  cwe: [],
  remediation: 'Give the file a Contact line, and an Expires line less than a year ahead.',
  topics: ['configuration'],
  fix: SECURITY_TXT_FIX,

  judge({ origin, response, fields, redactor }) {
    if (!fields) return [];
    const expiresAt = timestampOf(fields.get('expires')?.[0]);
    const faults = [
      !fields.get('contact')?.some(Boolean) && 'It has no Contact line.',
      expiresAt === null && 'It has no Expires line with a date.',
      expiresAt !== null && Date.parse(expiresAt) < Date.now() && `It expired on ${expiresAt.slice(0, 10)}.`,
    ].filter(Boolean);
    if (faults.length === 0) return [];
    return [
      {
        location: origin,
        evidence: evidenceOf(faults.join(' '), [{ response, excerpt: response.body.toString() }], redactor),
      },
    ];
  },
};
