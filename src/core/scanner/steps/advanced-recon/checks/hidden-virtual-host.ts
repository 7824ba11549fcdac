import type { CheckInfo } from '../../../engine/check.js';

export const hiddenVirtualHost: CheckInfo = {
  id: 'hidden-virtual-host',
  title: 'Hidden virtual host',
  description:
    'The server has a site for a name that DNS does not point at it. Leaving a name out of DNS keeps nobody out, and such sites are often internal or forgotten.',
  severity: 'low',
  cwe: [200],
  remediation:
    'Remove the site, move it to an internal address, or refuse it to clients outside your own networks.',
  topics: ['exposure'],
};
