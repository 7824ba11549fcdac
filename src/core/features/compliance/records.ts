import type { RecordRow, RequirementKey } from '../../platform/store/compliance-tables.js';
import type { Database } from '../../platform/store/sql.js';
import { attestationSchema, type EvidenceFile, type Requirement } from '../../shared/contracts/compliance.js';
import { groupBy } from '../../shared/support/group.js';
import type { Control } from './frameworks/index.js';

/** The attestation, files and other details that users have recorded for a requirement. */
export type RequirementRecord = Pick<Requirement, 'attestation' | 'files'> &
  Pick<RecordRow, 'note' | 'assignee' | 'due_date' | 'priority'>;

export type RequirementRecords = (control: Control) => RequirementRecord;

const keyOf = ({ framework, requirement }: Omit<RequirementKey, 'project_id'>): string =>
  `${framework} ${requirement}`;

export async function readRequirementRecords(db: Database, projectId: string): Promise<RequirementRecords> {
  const records = await db
    .selectFrom('compliance_records')
    .selectAll()
    .where('project_id', '=', projectId)
    .execute();
  const files = await db
    .selectFrom('compliance_files')
    .select([
      'framework',
      'requirement',
      'id',
      'name',
      'media_type',
      'size',
      'sha256',
      'added_by',
      'added_at',
    ])
    .where('project_id', '=', projectId)
    .orderBy('added_at')
    .execute();
  const [recordsByKey, filesByKey] = [groupBy(records, keyOf), groupBy(files, keyOf)];

  return ({ framework, id }) => {
    const key = keyOf({ framework, requirement: id });
    const [record] = recordsByKey.get(key) ?? [];
    const { attestation, note = null, assignee = null, due_date = null, priority = null } = record ?? {};
    return {
      attestation: attestation ? attestationSchema.parse(JSON.parse(attestation)) : null,
      ...{ note, assignee, due_date, priority },
      files: (filesByKey.get(key) ?? []).map(
        ({ framework: _, requirement: __, ...file }): EvidenceFile => file,
      ),
    };
  };
}
