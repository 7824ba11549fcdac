import type { Finding, ReportedFlaw } from '../../../shared/contracts/finding.js';
import type { Observation } from '../../../shared/contracts/observations.js';
import type { CsvRow } from '../../../shared/readers/csv.js';
import { timeOf } from './time.js';

/** What a file says of one finding. */
export interface Claim {
  flaw: ReportedFlaw;
  /** The tools that found it. */
  sources: readonly [string, ...string[]];
  /** The host, site or file that the tool was scanning. */
  subject: ScanSubject;
  /** The fingerprint under the host's other name: its address, or the name of that address. */
  alias: string | null;
  /** Where its host was, if the tool gives both a name and an address. */
  resolved?: { host: string; address: string };
  places: readonly string[];
  /** When the tool saw it, if the file says so. */
  at?: string | undefined;
  triage?: Pick<Finding, 'status' | 'accepted_until' | 'assignee'>;
}

export interface ScanSubject {
  name: string;
  /** Worth listing among the import's targets, as a host is and a source file is not. */
  isTarget: boolean;
}

export interface Contents {
  claims?: readonly Claim[];
  observations?: readonly Observation[];
}

export interface RecordContents extends Contents {
  /** Why the record is skipped. Its findings are then neither stored nor closed. */
  skipped?: string | undefined;
  /** When the tool saw it, where records have times of their own. */
  at?: string | undefined;
}

export interface Scanned {
  source: string;
  subject: ScanSubject;
  /** Whether the scan would have reached an earlier finding of the subject. By default it would. */
  reaches?(finding: Pick<Finding, 'check' | 'location'>): boolean;
}

/** What a format's reader yields. A label says where the record is, such as `line 12`. */
export type ImportRecord =
  | ({ kind: 'record'; label: string } & RecordContents)
  | { kind: 'unreadable'; label: string; reason: string }
  /** Results that the format does not count among its records. */
  | ({ kind: 'extra' } & Contents)
  | ({ kind: 'scanned' } & Scanned)
  /** When the results that follow were made. */
  | { kind: 'dated'; at: string | undefined }
  /** The scan did not run to its end: on one subject, or at all. */
  | { kind: 'unfinished'; reason: string; subject?: ScanSubject }
  /** Nothing failed, but the file does not show that a subject, or any, was scanned. */
  | { kind: 'unproven'; reason: string; subject?: ScanSubject };

export function dated(...times: string[]): ImportRecord {
  return { kind: 'dated', at: times.map(timeOf).find(Boolean) };
}

/** A fault of one record, which does not stop the import. */
export class BadRecord extends Error {}

export function recordOf(label: string, read: () => RecordContents): ImportRecord {
  try {
    return { kind: 'record', label, ...read() };
  } catch (error) {
    if (!(error instanceof BadRecord)) throw error;
    return { kind: 'unreadable', label, reason: error.message };
  }
}

export async function* recordsOfRows(
  rows: AsyncIterable<CsvRow>,
  read: (row: CsvRow) => RecordContents,
): AsyncGenerator<ImportRecord> {
  for await (const row of rows) {
    const label = `row ${row.number}`;
    yield row.problem ? { kind: 'unreadable', label, reason: row.problem } : recordOf(label, () => read(row));
  }
}

export function required(text: string, what: string): string {
  if (text === '') throw new BadRecord(`it has no ${what}`);
  return text;
}
