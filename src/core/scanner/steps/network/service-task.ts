import * as z from 'zod';
import { NetError } from '../../../platform/net/errors.js';
import { formatEndpoint } from '../../../platform/net/host.js';
import { portSchema } from '../../../shared/contracts/common.js';
import { sleep } from '../../../shared/support/abort.js';
import { idsOf } from '../../engine/check.js';
import type { Task, Unit } from '../../engine/step.js';
import type { ServicePlace } from './protocol-session.js';
import type { ServiceCheck } from './service-check.js';

const SECOND_TRY_AFTER_MS = 500;

const inputSchema = z.object({ host: z.string(), port: portSchema, tls: z.boolean() });

/** Examines one port in one protocol, and judges what that has shown. */
export function serviceTask<Facts>(
  protocol: string,
  checks: readonly ServiceCheck<NoInfer<Facts>>[],
  examine: (place: ServicePlace, unit: Unit) => Promise<Facts>,
): Task<ServicePlace> {
  return {
    id: `network_penetration.${protocol}`,
    step: 'network_penetration',
    input: inputSchema,
    checks: idsOf(checks),
    concurrency: { total: 32, perHost: 2 },
    describe: (place) => ({ host: place.host, place: formatEndpoint(place) }),

    async run(place, unit) {
      // A server that limits its connections may still be counting those of the other steps.
      const facts = await examine(place, unit).catch(async (error: unknown) => {
        if (!(error instanceof NetError) || error.kind !== 'reset') throw error;
        await sleep(SECOND_TRY_AFTER_MS, unit.signal);
        return examine(place, unit);
      });
      unit.judge(checks, { place, facts });
    },
  };
}
