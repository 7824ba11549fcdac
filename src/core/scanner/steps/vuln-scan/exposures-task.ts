import * as z from 'zod';
import { hostOf } from '../../../platform/net/host.js';
import { idsOf } from '../../engine/check.js';
import type { Task } from '../../engine/step.js';
import { signaturesOf, wantedSignatures } from '../../templates/catalogue.js';
import { probesOf } from '../../templates/probes.js';
import { BUILT_IN_SIGNATURES } from '../../templates/signatures/index.js';
import { Survey } from '../../templates/survey.js';

const inputSchema = z.object({ folder: z.string() });

/** Tries every signature in one folder. */
export const exposuresTask: Task<z.infer<typeof inputSchema>> = {
  id: 'vuln_scan.exposures',
  step: 'vuln_scan',
  input: inputSchema,
  checks: idsOf(BUILT_IN_SIGNATURES),
  retest: { isExposure: true },
  concurrency: { total: 8, perHost: 2 },
  describe: ({ folder }) => ({ host: hostOf(folder), place: folder, size: BUILT_IN_SIGNATURES.length }),

  async run({ folder }, unit) {
    const signatures = wantedSignatures(signaturesOf(unit.plan), unit);
    const missing = [...(unit.onlyChecks ?? [])].filter(
      (id) => !signatures.some(({ check }) => check.id === id),
    );
    if (missing.length > 0)
      unit.cover({ status: 'skipped', reason: "The finding's template was not given", checks: missing });
    if (signatures.length > 0)
      await new Survey(probesOf(signatures, new URL(folder)), unit, BUILT_IN_SIGNATURES.length).run();
  },
};
