import { TRAFFIC_LIMITS } from '../../shared/catalogue/limits.js';
import { formatNumber, inMebibytes } from '../../shared/catalogue/units.js';

export type HeaderPair = [name: string, value: string];

/** A request and its response as they are stored, redacted. */
export interface Entry {
  /** In milliseconds since the epoch. */
  at: number;
  waitMs: number;
  totalMs: number;
  step: string;
  task: string | undefined;
  check: string | undefined;
  identity: string | undefined;
  address: string | undefined;
  isHttp2: boolean | undefined;
  method: string;
  origin: string;
  /** The path and query, as they were written. */
  target: string;
  headers: HeaderPair[];
  body: string | undefined;
  bodyBytes: number;
  /** Zero if no response came. */
  status: number;
  /** Why there is no response, or only a part of it. */
  error: string | undefined;
  responseHeaders: HeaderPair[];
  responseBody: string | undefined;
  /** As far as it was read, after decompression. */
  responseBytes: number;
  omissions: Omission[];
}

const { total, each } = TRAFFIC_LIMITS;
const inKibibytes = (bytes: number): string => `${bytes / 1024} KiB`;

/** All that the record may leave out. Each is counted, and the file gives the counts. */
export const OMISSIONS = {
  earlier: 'not listed: sent before Parapet kept this record',
  request: `not listed: the scan's requests passed ${inMebibytes(total.requests)}`,
  // On demand, so that a short scan need not load the locale.
  get miss(): string {
    return `not listed: a guessed path that got 404, after the first ${formatNumber(TRAFFIC_LIMITS.misses)}. --har lists them all`;
  },
  missHeaders: 'no response headers: a guessed path that got 404. --har keeps them',
  requestBody: `no request body: the scan's passed ${inMebibytes(total.requestBodies)}`,
  responseHeaders: `no response headers: the scan's passed ${inMebibytes(total.responseHeaders)}`,
  responseBody: `no response body: the scan's passed ${inMebibytes(total.responseBodies)}`,
  unasked: 'no response body: the scan was run without --har, or "Keep whole responses" in the dashboard',
  unread: 'no response body: the scan did not read it',
  binary: 'no response body: it is not text, and so cannot be redacted',
  signIn: 'no response body: that of a sign-in may hold the session in any form',
  leak: 'no response body: a guess or a template found it, so it may be a leaked file',
  headCut: `URL or headers cut at ${inKibibytes(each.head)} or ${each.headers} headers`,
  requestBodyCut: `request body cut at ${inKibibytes(each.requestBody)}`,
  responseBodyCut: `response body cut at ${inKibibytes(each.responseBody)}`,
} as const;
export type Omission = keyof typeof OMISSIONS;

export type Limited = keyof typeof total | 'misses';

/** What a scan's record has used of each limit, how many requests it lists, and how often it left something out. */
export type Tally = Map<`used ${Limited}` | Omission | 'listed', number>;
