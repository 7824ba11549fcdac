import * as z from 'zod';
import { hostOf } from '../../platform/net/host.js';
import type { StepId } from '../../shared/catalogue/steps.js';
import type { Task } from '../engine/step.js';
import { cannotBeAnonymous } from '../web/probing/as-anonymous.js';
import { builtInSignatures } from './catalogue.js';
import { probesOf } from './probes.js';
import { Survey } from './survey.js';

const inputSchema = z.object({ origin: z.string() });

/** Tries one signature of `vuln_scan` for another step, as a stranger. What both find is one finding. */
export function signatureTask(step: StepId, name: string, check: string): Task<z.infer<typeof inputSchema>> {
  return {
    id: `${step}.${name}`,
    step,
    input: inputSchema,
    checks: [check],
    isExposure: () => true,
    concurrency: { total: 32, perHost: 2 },
    describe: ({ origin }) => ({ host: hostOf(origin), place: `${origin}/` }),

    async run({ origin }, unit) {
      if (cannotBeAnonymous(origin, unit)) return;
      const signatures = builtInSignatures().filter((signature) => signature.check.id === check);
      const probes = probesOf(signatures, new URL(origin)).map((probe) => ({
        ...probe,
        request: { ...probe.request, isAnonymous: true },
      }));
      await new Survey(probes, unit).run();
    },
  };
}
