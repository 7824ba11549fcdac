import * as z from 'zod';
import type { MailPolicy } from '../../../shared/contracts/recon.js';
import { listSome, truncate } from '../../../shared/support/text.js';
import { applicable, idsOf } from '../../engine/check.js';
import type { Task } from '../../engine/step.js';
import { dkimWeakKey } from './checks/dkim-weak-key.js';
import { MAIL_CHECKS } from './checks/registry.js';
import { type MailSetup, readMailSetup } from './mail/mail-setup.js';
import type { Published } from './mail/published.js';
import { mtaStsTask } from './mta-sts-task.js';
import { reasonNotToJudge } from './own-zone.js';

const MAX_RECORD_LENGTH = 2000;

export const mailTask: Task<{ domain: string }> = {
  id: 'osint_intelligence.mail',
  step: 'osint_intelligence',
  input: z.object({ domain: z.string() }),
  checks: idsOf(MAIL_CHECKS),
  concurrency: { total: 4, perHost: 1 },
  describe: ({ domain }) => ({ host: domain, place: domain }),

  async run({ domain }, unit) {
    const reason = await reasonNotToJudge(domain, unit);
    if (reason !== undefined) return unit.cover({ status: 'skipped', reason });

    const setup = await readMailSetup(domain, unit.gate.dns, unit.plan.resolver);
    unit.observe({ kind: 'mail_policy', data: policyOf(setup) });
    unit.judge(MAIL_CHECKS, setup);
    if (setup.mtaSts.texts.length > 0) unit.enqueue(mtaStsTask, { domain });

    const { unsettled } = setup.dkim;
    const run = applicable(MAIL_CHECKS, setup).filter(
      (check) => check !== dkimWeakKey || unsettled.length === 0,
    );
    unit.cover({ status: 'completed', checks: idsOf(run) });
    if (unsettled.length > 0) {
      const gap = `The resolver failed for the DKIM selectors ${listSome(unsettled, 3)}`;
      unit.cover({ status: 'partial', checks: [dkimWeakKey.id], reason: gap });
    }
  },
};

function policyOf({ domain, servers, spf, dmarc, dkim, mtaSts, tlsReporting }: MailSetup): MailPolicy {
  const textOf = ({ texts }: Published): string | null =>
    truncate(texts.join('\n'), MAX_RECORD_LENGTH) || null;
  return {
    domain,
    servers,
    spf: textOf(spf),
    spf_lookups: spf.texts.length > 0 ? spf.lookups : null,
    dmarc: textOf(dmarc),
    dkim: dkim.keys.map(({ selector, algorithm, bits }) => ({ selector, algorithm, bits })),
    mta_sts: textOf(mtaSts),
    tls_reporting: textOf(tlsReporting),
  };
}
