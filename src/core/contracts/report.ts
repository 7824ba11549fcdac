import * as z from 'zod';
import { coverageSchema } from './coverage.js';
import { findingSchema } from './finding.js';
import {
  crawledUrlSchema,
  formSchema,
  hostSchema,
  leftoverSchema,
  openPortSchema,
  refusalSchema,
  subdomainSchema,
} from './observations.js';
import { scanSchema } from './scan.js';
import { tlsEndpointSchema } from './tls.js';

export const REPORT_SCHEMA_VERSION = 1;

export const reportSchema = z.object({
  schema: z.literal(REPORT_SCHEMA_VERSION),
  scan: scanSchema,
  subdomains: z.array(subdomainSchema),
  hosts: z.array(hostSchema),
  ports: z.array(openPortSchema),
  tls: z.array(tlsEndpointSchema),
  urls: z.array(crawledUrlSchema),
  forms: z.array(formSchema),
  findings: z.array(findingSchema),
  coverage: z.array(coverageSchema),
  refused: z.array(refusalSchema),
  cleanup: z.array(leftoverSchema),
  analysis: z.looseObject({}),
});
export type Report = z.infer<typeof reportSchema>;
