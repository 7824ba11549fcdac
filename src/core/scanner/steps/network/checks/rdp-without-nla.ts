import { provenBy } from '../service-check.js';

export const rdpWithoutNla = provenBy('withoutNla', {
  id: 'rdp-without-nla',
  title: 'Remote Desktop without Network Level Authentication',
  description:
    'An anonymous user gets as far as a session and its sign-in screen, which exposes far more of the server to attack.',
  severity: 'medium',
  cwe: [287],
  remediation:
    'Require Network Level Authentication. Where the server cannot, as with xrdp, reach it only through a VPN or a gateway.',
  topics: ['authentication', 'exposure'],
});
