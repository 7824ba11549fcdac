import * as z from 'zod';
import { hostOf } from '../../platform/net/host.js';
import type { StepId } from '../../shared/catalogue/steps.js';
import { ANONYMOUS } from '../../shared/contracts/sign-in.js';
import type { Task } from '../engine/step.js';
import { cannotBeAnonymous } from '../web/probing/as-anonymous.js';
import { builtInSignatures, wantedSignatures } from './catalogue.js';
import { Survey } from './run/survey.js';
import { BUILT_IN_SIGNATURES } from './signatures/index.js';

const inputSchema = z.object({ origin: z.string() });

/** Tries the signatures whose `alsoIn` is this step, as an anonymous user. A match that `vuln_scan` has too is one finding. */
export function signatureTask(step: StepId, name: string): Task<z.infer<typeof inputSchema>> {
  const checks = BUILT_IN_SIGNATURES.filter(({ alsoIn }) => alsoIn === step).map(({ id }) => id);
  return {
    id: `${step}.${name}`,
    step,
    input: inputSchema,
    checks,
    retest: { isExposure: true },
    concurrency: { total: 32, perHost: 2 },
    describe: ({ origin }) => ({ host: hostOf(origin), place: `${origin}/` }),

    async run({ origin }, unit) {
      if (cannotBeAnonymous(origin, unit)) return;
      const signatures = builtInSignatures().filter(({ check }) => checks.includes(check.id));
      const survey = new Survey(new URL(origin), unit, { as: ANONYMOUS });
      await survey.run(wantedSignatures(signatures, unit));
      await survey.cover();
    },
  };
}
