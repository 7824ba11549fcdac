import * as z from 'zod';
import { severitySchema } from './finding.js';

const scoreSchema = z.number().min(0).max(10);

export const recommendationSchema = z.object({
  /** From 1, the most urgent. */
  rank: z.int(),
  /** The action and its place. */
  title: z.string(),
  action: z.string(),
  /** The server, host or file to change. Null for source code at large. */
  place: z.string().nullable(),
  /** The software that was recognised there, which the steps are written for. */
  stack: z.array(z.string()),
  description: z.string(),
  severity: severitySchema,
  score: scoreSchema,
  /** The ids of the findings that this one fix would end. */
  findings: z.array(z.string()),
  steps: z.array(z.string()),
});
export type Recommendation = z.infer<typeof recommendationSchema>;

export const findingScoreSchema = z.object({
  finding: z.string(),
  score: scoreSchema,
  /** How hard it is to exploit, by its CVSS vector. Null without one. */
  difficulty: z.enum(['easy', 'moderate', 'hard']).nullable(),
  explanation: z.string(),
});
export type FindingScore = z.infer<typeof findingScoreSchema>;

export const analysisSchema = z.object({
  model_version: z.int(),
  risk_level: z.enum(['CRITICAL', 'HIGH', 'MEDIUM', 'LOW']),
  overall_risk_score: scoreSchema,
  /** How the overall score came about. */
  explanation: z.string(),
  critical_vulnerabilities: z.int(),
  high_vulnerabilities: z.int(),
  counts: z.record(severitySchema, z.int()),
  /** What was not tested, which the summary ends with. Null when nothing is known to be missing. */
  caveat: z.string().nullable(),
  executive_summary: z.string(),
  /** The language model that wrote the summary and the descriptions. Null when rules did. */
  written_by: z.string().nullable(),
  recommendations: z.array(recommendationSchema),
  /** One for each outstanding finding, the highest first. */
  scores: z.array(findingScoreSchema),
});
export type Analysis = z.infer<typeof analysisSchema>;
