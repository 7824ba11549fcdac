import type { CheckInfo } from '../../../engine/check.js';
import { SAFE_SINKS } from '../../../fixes/shared.js';

export const domXss: CheckInfo = {
  id: 'dom-xss',
  title: 'DOM cross-site scripting (XSS)',
  description:
    "The page's own script turns input, such as part of its URL or a message, into markup or code. Whoever chooses that input runs a script for the visitor.",
  severity: 'high',
  cwe: [79],
  remediation:
    'Write text with textContent, never with innerHTML or document.write, and pass no input to eval or a timer. ' +
    'Allow only http and https in links, load scripts only from fixed URLs, and compare the whole origin of a message.',
  topics: ['application'],
  fix: SAFE_SINKS,
  imported: { title: [/\bDOM\b/i, /\bXSS\b|cross[ -]site scripting/i], rank: 9 },
};
