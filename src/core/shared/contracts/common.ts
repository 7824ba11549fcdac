import * as z from 'zod';
import { STEP_IDS } from '../catalogue/steps.js';

export const stepIdSchema = z.enum(STEP_IDS);

export const timestampSchema = z.iso.datetime();

export const portSchema = z.int().min(1).max(65_535);

/** `YYYY-MM-DD`. As a limit, it holds to the end of that day in UTC. */
export const daySchema = z.iso.date('expected a date such as 2031-12-31');

/** One short line that a person typed. Joiners are part of emoji, and of Persian and Indic words. */
export const nameSchema = z
  .string()
  .trim()
  .max(100, 'must be at most 100 characters')
  .regex(/^(?:[^\p{Cc}\p{Cf}]|\p{Join_Control})*$/u, 'must not contain control characters');

export const labelSchema = nameSchema.min(1, 'must not be empty');
