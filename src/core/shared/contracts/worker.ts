import * as z from 'zod';
import { timestampSchema } from './common.js';

/** Stands for the server and the workers that were given no label. */
export const DEFAULT_LABEL = 'default';

export const workerLabelSchema = z
  .string()
  .trim()
  .toLowerCase()
  .regex(/^[a-z\d][a-z\d._-]{0,62}$/, 'expected up to 63 letters, digits and . _ -');

export const workerSchema = z.object({
  id: z.string(),
  host: z.string(),
  /** A server on PostgreSQL runs scans too, and is listed among the workers. */
  is_server: z.boolean(),
  labels: z.array(z.string()),
  /** How many scans, or parts of scans, it runs at once. */
  slots: z.int(),
  /** The slots that are taken. */
  running: z.int(),
  version: z.string(),
  started_at: timestampSchema,
  last_seen_at: timestampSchema,
  /** False for a worker that stopped without deregistering. It stays listed for a day. */
  is_alive: z.boolean(),
});
export type Worker = z.infer<typeof workerSchema>;
