import * as z from 'zod';
import { STEP_IDS } from '../catalogue/steps.js';

export const stepIdSchema = z.enum(STEP_IDS);

export const timestampSchema = z.iso.datetime();

export const portSchema = z.int().min(1).max(65_535);

/** `YYYY-MM-DD`. As a limit, it holds to the end of that day in UTC. */
export const daySchema = z.iso.date('expected a date such as 2031-12-31');
