import { MEBIBYTE } from './units.js';

/** What a scan uses unless it is told otherwise. */
export const SCAN_DEFAULTS = {
  /** Requests a second to one host that is not loopback. */
  rate: 150,
  /** Bare port connects a second to one host that is not loopback. */
  connectRate: 1000,
  /** DNS queries a second to a resolver, unless `--resolver` names one on loopback. */
  queryRate: 500,
  timeoutSeconds: 10,
  depth: 20,
  maxPages: 5000,
} as const;

export const LIMITS = {
  hostsPerScan: 65_536,
  targetListBytes: 16 * MEBIBYTE,
  /** A word list, a description of an API, a script, or all templates together. */
  storageStateBytes: 4 * MEBIBYTE,
  inputFileBytes: 64 * MEBIBYTE,
  /** Of one response, after decompression. */
  bodyBytes: 12 * MEBIBYTE,
  /** One file of another tool's results. */
  importBytes: 1024 * MEBIBYTE,
  importRecordBytes: 32 * MEBIBYTE,
  /** Of any JSON, YAML or XML that is read. */
  nestingDepth: 200,
  urlLength: 4096,
  /** As many as a sitemap may hold. */
  urlsPerDocument: 50_000,
  /** Clickable links in one page, which cost more to classify than other URLs. */
  linksPerPage: 20_000,
  /** All the URLs of one document together, once resolved. */
  linkBytesPerDocument: 6 * MEBIBYTE,
  redirects: 10,
  placesPerFinding: 100,
  findingsPerPlace: 100,
  refusalsListed: 2000,
  submitPatterns: 200,
  technologiesPerPlace: 500,
  archivedUrlsListed: 20_000,
  formsListed: 10_000,
  withheldListed: 10_000,
  /** The findings that one triage by filter may change. */
  findingsPerTriage: 25_000,
  attachmentBytes: 10 * MEBIBYTE,
  attachmentsPerFinding: 20,
  /** Of an attestation, and of the note on a requirement. */
  statementLength: 4000,
  attestationDays: 3 * 366,
  filesPerRequirement: 20,
  evidenceBytesPerProject: 500 * MEBIBYTE,
  evidenceDays: 366,
  daysBetweenAssessments: 730,
  complianceRecipients: 20,
  snapshotsPerDay: 50,
  baselineBytes: 400 * MEBIBYTE,
  logoBytes: 2 * MEBIBYTE,
  logoPixels: 10_000_000,
  /** All that authors have written for one project's reports. */
  draftBytes: 8 * MEBIBYTE,
  findingsPerDocx: 1000,
  daysBeforePurge: 30,
  /** The body of a request to the server, and of one that may hold files. */
  requestBytes: MEBIBYTE,
  largeRequestBytes: 100 * MEBIBYTE,
  filesPerImport: 1000,
  projectsPerUser: 200,
  /** Entries in a project's allow-list, and in its testing hours. */
  rulesPerProject: 10_000,
  tokensPerUser: 100,
  sessionsPerUser: 100,
  /** Past these counts, the oldest are deleted. */
  uploadsPerUser: 50,
  reportsPerProject: 50,
  /** Compressed. */
  storedReportBytes: 32 * MEBIBYTE,
  eventStreamsPerUser: 50,
  /** SIEM integrations and notification channels together. */
  destinationsPerProject: 50,
  /** For each destination, the newest are kept. */
  waitingDeliveries: 250_000,
  failedDeliveries: 10_000,
  siemEvents: 50_000,
} as const;

/** Of a scan's record of its HTTP requests. Each part has room of its own, so no response displaces a request. */
export const TRAFFIC_LIMITS = {
  total: {
    /** Their URLs and headers. */
    requests: 64 * MEBIBYTE,
    requestBodies: 32 * MEBIBYTE,
    responseHeaders: 32 * MEBIBYTE,
    responseBodies: 128 * MEBIBYTE,
  },
  each: { head: 16 * 1024, headers: 100, requestBody: 64 * 1024, responseBody: 128 * 1024 },
  /** Without `--har`: guessed paths that got 404. Listing every word of a long list would slow it. */
  misses: 3000,
} as const;

export const DEFAULT_SERVER = { host: '127.0.0.1', port: 7272 } as const;
