import * as z from 'zod';
import { openSource } from '../../../platform/external/sources.js';
import { domainQuota } from '../../dns/name.js';
import { applicable, idsOf } from '../../engine/check.js';
import type { Task } from '../../engine/step.js';
import { REGISTRATION_CHECKS } from './checks/registry.js';
import { isTenantName, TENANT_NAME } from './own-zone.js';
import { lookUpRegistration } from './rdap.js';

export const registrationTask: Task<{ subject: string }> = {
  id: 'osint_intelligence.registration',
  step: 'osint_intelligence',
  input: z.object({ subject: z.string() }),
  checks: ['registration', ...idsOf(REGISTRATION_CHECKS)],
  concurrency: { total: 1, perHost: 1 },
  describe: ({ subject }) => ({ host: subject, place: subject }),
  quotas: () => domainQuota('at their registries'),

  async run({ subject }, unit) {
    if (isTenantName(subject)) return unit.cover({ status: 'skipped', reason: TENANT_NAME });
    const iana = await openSource('rdap', subject, unit);
    const found = 'skipped' in iana ? iana : await lookUpRegistration(subject, iana, unit.signal);
    if ('skipped' in found) return unit.cover({ status: 'skipped', reason: found.skipped });

    unit.observe({ kind: 'registration', data: found });
    unit.judge(REGISTRATION_CHECKS, found);
    const run = applicable(REGISTRATION_CHECKS, found);
    unit.cover({ status: 'completed', checks: ['registration', ...idsOf(run)] });
    const others = REGISTRATION_CHECKS.filter((check) => !run.includes(check));
    if (others.length > 0 && found.network === null)
      unit.cover({
        status: 'skipped',
        checks: idsOf(others),
        reason: "The domain's registry does not publish this data",
      });
  },
};
