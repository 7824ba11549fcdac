import * as z from 'zod';
import type { StepId } from '../../catalogue/steps.js';
import type { Task } from '../../engine/step.js';
import { hostOf } from '../../net/host.js';
import { builtInSignatures } from '../vuln-scan/exposures/catalogue.js';
import { probesOf } from '../vuln-scan/exposures/probes.js';
import { Survey } from '../vuln-scan/exposures/survey.js';
import { cannotBeStranger } from './as-stranger.js';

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
      if (cannotBeStranger(origin, unit)) return;
      const signatures = builtInSignatures().filter((signature) => signature.check.id === check);
      const probes = probesOf(signatures, new URL(origin)).map((probe) => ({
        ...probe,
        request: { ...probe.request, isAnonymous: true },
      }));
      await new Survey(probes, unit).run();
    },
  };
}
