import * as z from 'zod';
import { conclusive, type DnsAnswer, type RecordType } from '../../../platform/net/dns-query/answer.js';
import { listedRecords } from '../../dns/dns-evidence.js';
import { idsOf } from '../../engine/check.js';
import type { Task } from '../../engine/step.js';
import { ZONE_CHECKS } from './checks/registry.js';
import { reasonNotToJudge } from './own-zone.js';

export const zoneTask: Task<{ domain: string }> = {
  id: 'osint_intelligence.zone',
  step: 'osint_intelligence',
  input: z.object({ domain: z.string() }),
  checks: idsOf(ZONE_CHECKS),
  concurrency: { total: 4, perHost: 1 },
  describe: ({ domain }) => ({ host: domain, place: domain }),

  async run({ domain }, unit) {
    const reason = await reasonNotToJudge(domain, unit);
    if (reason !== undefined) return unit.cover({ status: 'skipped', reason });

    // A validating resolver would withhold the very records that show a broken chain.
    const ask = (type: RecordType): Promise<DnsAnswer> =>
      unit.gate.dns.query(domain, type, { skipsValidation: true }).then(conclusive);
    const [ds, keys, caa] = await Promise.all([ask('DS'), ask('DNSKEY'), ask('CAA')]);
    for (const data of [ds, keys, caa].flatMap(listedRecords)) unit.observe({ kind: 'dns_record', data });
    unit.judge(ZONE_CHECKS, { domain, ds, keys, caa, resolver: unit.plan.resolver });
  },
};
