export const BOUNDS = {
  /** The YAML parser needs seconds for this much, and nothing else runs meanwhile. */
  yamlBytes: 8 * 1024 * 1024,
  /** Enough for an anchor that every operation uses; a bomb passes it at once. */
  yamlAliases: 20_000,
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
