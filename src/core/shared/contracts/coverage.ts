import * as z from 'zod';
import { stepIdSchema } from './common.js';

/**
 * `completed`: the checks ran there to the end.
 * `skipped`: they do not apply, or the place lies past a bound of the plan. The scan stays complete.
 * `partial` and `failed`: they should have run and did not, in part or at all. The scan is incomplete.
 */
export const coverageStatusSchema = z.enum(['completed', 'partial', 'skipped', 'failed']);
export type CoverageStatus = z.infer<typeof coverageStatusSchema>;

export const coverageSchema = z.object({
  step: stepIdSchema,
  /** The checks that share this outcome at this place. */
  checks: z.array(z.string()),
  place: z.string(),
  status: coverageStatusSchema,
  reason: z.string().nullable(),
});
export type Coverage = z.infer<typeof coverageSchema>;

/** Names the reasons that code acts on. A reason's sentence is only for people. */
export const reasonCodeSchema = z.enum(['access-denied', 'no-answer', 'not-found', 'may-have-moved']);
export type ReasonCode = z.infer<typeof reasonCodeSchema>;

export function isGap(coverage: Pick<Coverage, 'status'>): boolean {
  return coverage.status === 'partial' || coverage.status === 'failed';
}
