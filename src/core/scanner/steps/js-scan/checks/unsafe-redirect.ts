import type { Check } from '../../../engine/check.js';
import { SAFE_REDIRECTS } from '../../../fixes/shared.js';
import type { Script } from '../script.js';
import { detectionOf } from './flow-detection.js';

export const unsafeRedirect: Check<Script> = {
  id: 'js-unsafe-redirect',
  title: 'Script navigates to an untrusted URL',
  description:
    'A script sends the browser to a URL that a link or a message chooses. That can lead visitors to another ' +
    'site, or run code through a javascript: URL.',
  severity: 'medium',
  cwe: [601, 79],
  remediation:
    "Parse the value with new URL(value, location.href), and follow it only if its origin is the site's.",
  topics: ['application'],
  fix: SAFE_REDIRECTS,

  judge: (script) =>
    script.analysis.flows
      .filter(({ kind }) => kind === 'navigation')
      .map((flow) => detectionOf(flow, script)),
};
