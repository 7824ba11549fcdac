import type { Check } from '../../../engine/check.js';
import { evidenceOf } from '../../../web/pages/evidence.js';
import { faultIn, policyUrlOf, type StsPolicy } from '../mail/sts-policy.js';
import { MTA_STS_FIX } from './fixes.js';

export const mtaStsBroken: Check<StsPolicy> = {
  id: 'mta-sts-broken',
  title: 'MTA-STS policy cannot be used',
  description:
    'DNS announces a policy that is missing, malformed or does not fit the mail servers. Senders then ' +
    'either ignore it or hold mail back.',
  severity: 'low',
  cwe: [319],
  remediation:
    'Serve the policy with status 200 and the lines version, mode, max_age, and an mx for every mail ' +
    'server. Then change the id in the TXT record.',
  topics: ['mail', 'configuration'],
  fix: MTA_STS_FIX,

  judge(policy) {
    const fault = faultIn(policy);
    if (fault === undefined) return [];
    const { domain, response, redactor } = policy;
    const evidence =
      typeof response === 'string'
        ? { summary: `${fault}.`, exchanges: [], command: `curl -si ${policyUrlOf(domain).href}` }
        : evidenceOf(`${fault}.`, [{ response, excerpt: response.body.toString() }], redactor);
    return [{ location: domain, evidence }];
  },
};
