import * as z from 'zod';
import { stepIdSchema, timestampSchema } from './common.js';
import { coverageSchema } from './coverage.js';
import { findingSchema } from './finding.js';
import { observationSchema } from './observations.js';
import { progressSchema, scanStatusSchema, stepStateSchema } from './scan.js';
import { withheldSummarySchema } from './writes.js';

/** As the scan stands when it is read: in the event that ends it, and in the first line of its report. */
const withheld_summary = withheldSummarySchema.optional();

export const eventBodySchema = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('scan_started'),
    targets: z.array(z.string()),
    steps: z.array(stepIdSchema),
    withheld_summary,
  }),
  z.object({ type: z.literal('step_started'), step: stepIdSchema }),
  z.object({ type: z.literal('observation'), observation: observationSchema }),
  z.object({ type: z.literal('finding'), finding: findingSchema }),
  /** A place that was not tested to the end. */
  z.object({ type: z.literal('coverage'), coverage: coverageSchema }),
  z.object({ type: z.literal('notice'), message: z.string() }),
  z.object({ type: z.literal('step_finished'), step: stepStateSchema }),
  z.object({
    type: z.literal('scan_finished'),
    status: scanStatusSchema,
    reason: z.string().nullable(),
    withheld_summary,
  }),
]);
export type EventBody = z.infer<typeof eventBodySchema>;

/** Numbered from 1 within its scan, and stored in the transaction of the results it tells of. */
export const scanEventSchema = z.intersection(
  z.object({ scan_id: z.string(), seq: z.int().positive(), at: timestampSchema }),
  eventBodySchema,
);
export type ScanEvent = z.infer<typeof scanEventSchema>;

/** Progress is overwritten state, so it has no number and is not replayed. */
export const progressEventSchema = progressSchema.extend({ type: z.literal('progress') });
export type ProgressEvent = z.infer<typeof progressEventSchema>;

export type ScanUpdate = ScanEvent | ProgressEvent;
