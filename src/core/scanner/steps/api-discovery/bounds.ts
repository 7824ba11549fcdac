export const BOUNDS = {
  operations: 5000,
  /** An API with more reads than this counts as large. */
  readsOfSmallApi: 50,
  parameters: 100,
  servers: 20,
  /** Values in one sample. */
  sampleValues: 200,
  sampleDepth: 6,
  textLength: 1000,
  /** A body that is of no use once it is cut: XML, or a GraphQL query. */
  documentLength: 50_000,
  /** Files and URLs that one description refers to. */
  documents: 2000,
  referredBytes: 32 * 1024 * 1024,
  /** Schemas and properties looked at for one description. */
  schemaVisits: 5_000_000,
} as const;
