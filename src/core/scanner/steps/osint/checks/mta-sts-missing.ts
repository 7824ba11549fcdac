import { dnsEvidence } from '../../../dns/dns-evidence.js';
import type { Check } from '../../../engine/check.js';
import type { MailSetup } from '../mail/mail-setup.js';
import { MTA_STS_FIX } from './fixes.js';

export const mtaStsMissing: Check<MailSetup> = {
  id: 'mta-sts-missing',
  title: 'No MTA-STS policy',
  description:
    'Unless DANE is in use, someone on the path can strip TLS from mail that is sent to this domain, or ' +
    'divert it.',
  severity: 'info',
  cwe: [319],
  remediation:
    'Serve a policy at https://mta-sts.DOMAIN/.well-known/mta-sts.txt, and announce it with "v=STSv1; ' +
    'id=1" as a TXT record at _mta-sts.',
  topics: ['mail', 'configuration'],
  fix: MTA_STS_FIX,

  appliesTo: ({ servers }) => servers.length > 0,

  judge({ domain, mtaSts, mx, resolver }) {
    if (mtaSts.texts.length > 0) return [];
    const summary = `${domain} takes mail, and _mta-sts.${domain} has no TXT record that starts with v=STSv1.`;
    return [{ location: domain, evidence: dnsEvidence(summary, [mtaSts.answer, mx], resolver) }];
  },
};
