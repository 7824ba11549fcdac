import * as z from 'zod';
import { hostOf } from '../../../platform/net/host.js';
import { idsOf } from '../../engine/check.js';
import type { Task } from '../../engine/step.js';
import {
  builtInSignatures,
  coverMissing,
  userTemplatesOf,
  wantedSignatures,
} from '../../templates/catalogue.js';
import { Survey } from '../../templates/run/survey.js';
import { protocolOf } from '../../templates/signature.js';
import { BUILT_IN_SIGNATURES } from '../../templates/signatures/index.js';

const inputSchema = z.object({ folder: z.string() });

/** Tries the built-in signatures and the user's templates in one folder. */
export const exposuresTask: Task<z.infer<typeof inputSchema>> = {
  id: 'vuln_scan.exposures',
  step: 'vuln_scan',
  input: inputSchema,
  checks: idsOf(BUILT_IN_SIGNATURES),
  retest: { isExposure: true },
  concurrency: { total: 8, perHost: 2 },
  describe: ({ folder }) => ({ host: hostOf(folder), place: folder, size: BUILT_IN_SIGNATURES.length }),

  async run({ folder }, unit) {
    const own = userTemplatesOf(unit.plan).signatures.filter((one) => protocolOf(one) === 'http');
    const signatures = wantedSignatures([...builtInSignatures(), ...own], unit);
    coverMissing(signatures, unit);
    let done = 0;
    const share = (): number => Math.floor((BUILT_IN_SIGNATURES.length * done) / signatures.length);
    const onDone = (): void => {
      const before = share();
      done++;
      unit.advance(share() - before);
    };
    const survey = new Survey(new URL(folder), unit, { onDone });
    await survey.run(signatures);
    await survey.cover();
  },
};
