import type { CheckInfo } from '../../../engine/check.js';
import { SAFE_SINKS } from '../../../fixes/shared.js';

export const domXss: CheckInfo = {
  id: 'dom-xss',
  title: 'DOM cross-site scripting (XSS)',
  description:
    "The page's own script turns part of its URL into markup or code, so a crafted link runs a script for its visitor.",
  severity: 'high',
  cwe: [79],
  remediation:
    'Write text with textContent, never with innerHTML or document.write, and pass no input to eval or a timer.',
  topics: ['application'],
  fix: SAFE_SINKS,
  imported: { title: [/\bDOM\b/i, /\bXSS\b|cross[ -]site scripting/i], rank: 9 },
};
