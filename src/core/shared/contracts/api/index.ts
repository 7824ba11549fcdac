import type * as z from 'zod';
import type { ScanUpdate } from '../events.js';
import { ADMIN } from './admin.js';
import { ASSETS } from './assets.js';
import { CHANGES } from './changes.js';
import { COMPLIANCE } from './compliance.js';
import { CONTENT } from './content.js';
import type { Endpoint } from './endpoint.js';
import { FEEDS } from './feeds.js';
import { FINDINGS } from './findings.js';
import { IDENTITY } from './identity.js';
import { MONITORING } from './monitoring.js';
import { NOTIFICATIONS } from './notifications.js';
import { OPERATIONS } from './operations.js';
import { PROJECTS } from './projects.js';
import { REPORTS } from './reports.js';
import { SCANS } from './scans.js';
import { SCHEDULES } from './schedules.js';
import { SIEM } from './siem.js';
import { SITE } from './site.js';
import { SSO } from './sso.js';
import { STATISTICS } from './statistics.js';
import { TEAMS } from './teams.js';
import { TICKETS } from './tickets.js';
import { WARNINGS } from './warnings.js';

export { type SettingEntry, settingEntrySchema } from '../admin.js';
export * from './endpoint.js';
export { type FeedSchedule, type FeedStatus, feedScheduleSchema } from './feeds.js';
export { POC_OUTCOMES } from './findings.js';
export { type ProjectEntry, projectEntrySchema } from './projects.js';
export { type FindingRow, findingRowSchema, type ScanOverview, type StoredReport } from './reports.js';
export {
  type ScanEntry,
  type ScanOrder,
  type ScanPhase,
  type ScanPreview,
  scanEntrySchema,
} from './scans.js';
export type { KnownTarget, Statistics } from './statistics.js';

export const API_GROUPS = {
  site: SITE,
  identity: IDENTITY,
  projects: PROJECTS,
  scans: SCANS,
  findings: FINDINGS,
  reports: REPORTS,
  statistics: STATISTICS,
  feeds: FEEDS,
  admin: ADMIN,
  assets: ASSETS,
  schedules: SCHEDULES,
  monitoring: MONITORING,
  warnings: WARNINGS,
  siem: SIEM,
  notifications: NOTIFICATIONS,
  tickets: TICKETS,
  compliance: COMPLIANCE,
  teams: TEAMS,
  sso: SSO,
  content: CONTENT,
  operations: OPERATIONS,
  changes: CHANGES,
};

export type ApiGroup = keyof typeof API_GROUPS;

type AllOf<Union> = (Union extends unknown ? (one: Union) => void : never) extends (all: infer All) => void
  ? All
  : never;

export const API: AllOf<(typeof API_GROUPS)[ApiGroup]> = Object.assign({}, ...Object.values(API_GROUPS));

export type CallName = keyof typeof API;

export const CALL_NAMES = Object.keys(API) as CallName[];

export function endpointOf(name: CallName): Endpoint {
  return API[name];
}

export function groupOf(name: CallName): ApiGroup {
  const group = (Object.keys(API_GROUPS) as ApiGroup[]).find((candidate) => name in API_GROUPS[candidate]);
  if (!group) throw new Error(`There is no call ${name}`);
  return group;
}

export interface Download {
  name: string;
  mediaType: string;
  content: AsyncIterable<Uint8Array | string> | Iterable<Uint8Array | string>;
}

export type InputOf<Name extends CallName> = z.input<(typeof API)[Name]['input']>;

export type ResponseOf<Name extends CallName> = (typeof API)[Name]['response'] extends infer Result
  ? Result extends 'events'
    ? AsyncIterable<ScanUpdate>
    : Result extends 'file'
      ? Download
      : z.output<Result>
  : never;

export const EVENT_STREAM = 'text/event-stream';

/** The last of the server-sent events of a scan. A stream that closes without it was cut, and can be resumed. */
export const END_OF_EVENTS = 'end';

/** A stream is never silent for longer, so that proxies keep it open and clients can tell a dead one. */
export const KEEP_ALIVE_MS = 15_000;
