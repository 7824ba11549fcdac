import { MEBIBYTE } from '../../shared/catalogue/units.js';

export const APP_LIMITS = {
  fileBytes: 1024 * MEBIBYTE,
  entries: 100_000,
  directoryBytes: 32 * MEBIBYTE,
  unpackedBytes: 4096 * MEBIBYTE,
  /** Of the whole archive, once it unpacks to more than `tableBytes`. Real apps stay under 10. */
  ratio: 100,
  /** What is held whole: a manifest or a property list, and a table of resources or strings. */
  documentBytes: 4 * MEBIBYTE,
  tableBytes: 64 * MEBIBYTE,
  /** Of each list in an app's settings. */
  listed: 1000,
  credentials: 100,
  endpoints: 1000,
  endpointsPerHost: 50,
  seconds: 180,
} as const;

/** What is wrong with an app, as the end of a sentence. */
export class BadApp extends Error {}

/** The archive itself is at fault, so nothing in it can be trusted. */
export class DamagedArchive extends BadApp {}
