import * as z from 'zod';
import { NoAddressError } from '../../../platform/net/dns.js';
import { conclusive } from '../../../platform/net/dns-query/answer.js';
import { NetError } from '../../../platform/net/errors.js';
import type { HttpResponse } from '../../../platform/net/http-message.js';
import { ANONYMOUS } from '../../../shared/contracts/sign-in.js';
import { idsOf } from '../../engine/check.js';
import type { Task, Unit } from '../../engine/step.js';
import { POLICY_CHECKS } from './checks/registry.js';
import { readMtaSts, serversIn } from './mail/mail-setup.js';
import { policyUrlOf } from './mail/sts-policy.js';
import { fieldsOf } from './text-fields.js';

const POLICY_BYTES = 64 * 1024;

/** Fetches the policy that an MTA-STS record promises. Its host is contacted only when it is in scope. */
export const mtaStsTask: Task<{ domain: string }> = {
  id: 'osint_intelligence.mta_sts',
  step: 'osint_intelligence',
  input: z.object({ domain: z.string() }),
  checks: idsOf(POLICY_CHECKS),
  concurrency: { total: 4, perHost: 1 },
  describe: ({ domain }) => ({ host: domain, place: policyUrlOf(domain).href }),

  async run({ domain }, unit) {
    const { dns } = unit.gate;
    if ((await readMtaSts(domain, dns)).texts.length === 0) return;
    const servers = serversIn(conclusive(await dns.query(domain, 'MX')));
    const response = await fetchPolicy(policyUrlOf(domain), unit);
    if (typeof response !== 'string' && (response.status >= 500 || response.cut !== null))
      return unit.cover({
        status: 'failed',
        reason: response.cut ?? `The server answered ${response.status}`,
      });
    const fields = fieldsOf(typeof response === 'string' ? '' : response.body.toString());
    unit.judge(POLICY_CHECKS, { domain, servers, response, fields, redactor: unit.redactor });
  },
};

async function fetchPolicy(url: URL, unit: Unit): Promise<HttpResponse | string> {
  try {
    return await unit.http.send({ url, as: ANONYMOUS }, { firstBytes: POLICY_BYTES });
  } catch (error) {
    if (error instanceof NoAddressError) return error.message;
    if (error instanceof NetError && error.kind === 'refused')
      return `${url.host} refuses connections on port 443`;
    throw error;
  }
}
