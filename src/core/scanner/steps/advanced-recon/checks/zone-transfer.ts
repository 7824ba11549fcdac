import type { CheckInfo } from '../../../engine/check.js';

export const zoneTransfer: CheckInfo = {
  id: 'dns-zone-transfer',
  title: 'DNS zone transfer allowed',
  description:
    'The name server hands its whole zone to anyone, which maps every host in it, internal ones included.',
  severity: 'medium',
  cwe: [200],
  remediation:
    'Allow transfers only to your secondary servers, with a TSIG key ("allow-transfer" in BIND, "provide-xfr" in NSD).',
  topics: ['exposure', 'configuration'],
};
