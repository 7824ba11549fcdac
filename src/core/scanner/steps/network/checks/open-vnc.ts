import { provenBy } from '../service-check.js';

export const openVnc = provenBy('open', {
  id: 'vnc-no-authentication',
  title: 'VNC open without authentication',
  description:
    'Anyone who reaches the port can see the screen, and usually take over the keyboard and mouse.',
  severity: 'critical',
  cwe: [306],
  remediation: 'Remove the security type None, and reach VNC only through a VPN or an SSH tunnel.',
  topics: ['authentication', 'exposure'],
});
