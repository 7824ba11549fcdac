// What is stored with a place of a finding, for its retest. The classifier fills and compares it.

import * as z from 'zod';

export const FORMATS = ['html', 'json', 'text', 'empty', 'redirect', 'other'] as const;

/** What is kept of a response, to know it again after its text has changed. */
export const sketchSchema = z.object({
  status: z.int(),
  format: z.enum(FORMATS),
  destination: z.string(),
  structure: z.string(),
  /** How many features of structure it had. */
  size: z.int(),
  /** Those that the site's other pages lack. An error in the site's layout has all the rest. */
  ownStructure: z.string(),
  ownPhrases: z.string(),
  headers: z.string(),
  /** Of all its structure and words. */
  digest: z.string(),
});
export type Sketch = z.infer<typeof sketchSchema>;

/** A page of the site other than the flaw's, by which the site is known again. */
export const knownPageSchema = z.object({ path: z.string(), sketch: sketchSchema });
export type KnownPage = z.infer<typeof knownPageSchema>;

/** How an input behaved with ordinary values. */
export const inputControlSchema = z.object({
  /** How often the response repeated a value of this input, beyond what it repeats of any parameter. */
  echoes: z.int(),
  /** A sample of what the input's own value brought and a made-up one did not. Null if the two got the same. */
  record: z.string().nullable(),
  /** A missing record could not be told from a missing page. */
  hidesMissingRecords: z.boolean(),
});
export type InputControl = z.infer<typeof inputControlSchema>;

/** Of the call to the listener that showed a flaw. */
export const callControlSchema = z.object({
  delayMs: z.number(),
  /** The target ran on the machine of the scan, and called from there. */
  isLocal: z.boolean(),
});
export type CallControl = z.infer<typeof callControlSchema>;

/** How the application answered ordinary requests when a flaw was found. A retest must meet the same application. */
export const controlSchema = z.object({
  page: sketchSchema.extend({ method: z.string() }).optional(),
  input: inputControlSchema.optional(),
  call: callControlSchema.optional(),
  known: z.array(knownPageSchema),
});
export type Control = z.infer<typeof controlSchema>;
