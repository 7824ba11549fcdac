import * as z from 'zod';
import { severitySchema } from './finding.js';

const scoreSchema = z.number().min(0).max(10);

export const recommendationSchema = z.object({
  /** From 1, the most urgent. */
  rank: z.int(),
  title: z.string(),
  description: z.string(),
  severity: severitySchema,
  score: scoreSchema,
  /** The ids of the findings that this one fix would end. */
  findings: z.array(z.string()),
  steps: z.array(z.string()),
});
export type Recommendation = z.infer<typeof recommendationSchema>;

export const analysisSchema = z.object({
  model_version: z.int(),
  risk_level: z.enum(['CRITICAL', 'HIGH', 'MEDIUM', 'LOW']),
  overall_risk_score: scoreSchema,
  /** How the overall score came about. */
  explanation: z.string(),
  critical_vulnerabilities: z.int(),
  high_vulnerabilities: z.int(),
  counts: z.record(severitySchema, z.int()),
  executive_summary: z.string(),
  /** The language model that wrote the summary and the descriptions. Null when rules did. */
  written_by: z.string().nullable(),
  recommendations: z.array(recommendationSchema),
  scores: z.array(z.object({ finding: z.string(), score: scoreSchema, explanation: z.string() })),
});
export type Analysis = z.infer<typeof analysisSchema>;
