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

/** What people have said of one requirement. */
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
    /** The schedule and the alerts run by this user's right. */
    saved_by: string | null;
    /** Why they have stopped. */
    problem: string | null;
    /** What has been alerted of and still holds, so that it is not told twice. */
    alerted: Json;
  };
  compliance_records: RecordRow;
  /** The content is in base64. */
  compliance_files: RequirementKey & EvidenceFile & { content: string };
  /** All that was ever told, so that nothing is told twice. */
  compliance_notices: ComplianceNotice & { project_id: string; is_shown: 0 | 1 };
  /** Never updated or deleted. The content is an `Assessment`, gzipped and in base64; sealed if it holds a secret. */
  compliance_snapshots: Omit<Snapshot, 'frameworks'> & { frameworks: Json; content: string };
}
