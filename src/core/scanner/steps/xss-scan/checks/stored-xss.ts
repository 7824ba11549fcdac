import type { CheckInfo } from '../../../engine/check.js';
import { ESCAPE_INPUT, XSS_REMEDIATION } from './reflected-xss.js';

export const storedXss: CheckInfo = {
  id: 'stored-xss',
  title: 'Stored cross-site scripting (XSS)',
  description:
    'The site keeps this input and later writes it out as markup or code, so a script runs for everyone who sees it.',
  severity: 'high',
  cwe: [79],
  retest: { mayMove: true },
  remediation: XSS_REMEDIATION,
  topics: ['application'],
  fix: ESCAPE_INPUT,
};
