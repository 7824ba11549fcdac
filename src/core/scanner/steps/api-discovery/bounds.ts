export const BOUNDS = {
  operations: 5000,
  parameters: 100,
  servers: 20,
  /** Values in one sample. */
  sampleValues: 200,
  sampleDepth: 6,
  textLength: 1000,
  /** Schemas and properties looked at for one description. */
  schemaVisits: 5_000_000,
} as const;
