import type {
  ComplianceNotice,
  EvidenceFile,
  FrameworkId,
  Priority,
  Snapshot,
} from '../../shared/contracts/compliance.js';
import type { Json } from './columns.js';

export interface RequirementKey {
  project_id: string;
  framework: FrameworkId;
  requirement: string;
}

/** What users have recorded for one requirement. */
export interface RecordRow extends RequirementKey {
  attestation: Json | null;
  note: string | null;
  assignee: string | null;
  due_date: string | null;
  priority: Priority | null;
}

export interface ComplianceTables {
  compliance_settings: {
    project_id: string;
    settings: Json;
    /** The user whose rights the schedule and the alerts run with. */
    saved_by: string | null;
    /** Why the schedule and the alerts have stopped. */
    problem: string | null;
    /** The alerts that were sent and still apply, so that they are not repeated. */
    alerted: Json;
  };
  compliance_records: RecordRow;
  /** The content is in base64. */
  compliance_files: RequirementKey & EvidenceFile & { content: string };
  /** Every notice ever sent, so that none is repeated. */
  compliance_notices: ComplianceNotice & { project_id: string; is_shown: 0 | 1 };
  /** Never updated or deleted. The content is an `Assessment`, gzipped and in base64; sealed if it holds a secret. */
  compliance_snapshots: Omit<Snapshot, 'frameworks'> & { frameworks: Json; content: string };
  /** A copy of each file that a snapshot cites, under the same id. Never updated or deleted. */
  snapshot_files: Pick<EvidenceFile, 'id' | 'name' | 'media_type'> & { project_id: string; content: string };
}
