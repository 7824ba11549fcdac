import { countOf } from '../../platform/store/paging.js';
import { type Database, inChunks } from '../../platform/store/sql.js';
import type { Assessment, EvidenceFile } from '../../shared/contracts/compliance.js';
import { ParapetError } from '../../shared/support/errors.js';

export const KEPT_COLUMNS = ['id', 'project_id', 'name', 'media_type', 'content'] as const;

export interface CitedFile extends EvidenceFile {
  /** Its place in a ZIP file. */
  path: string;
}

export function filesCitedIn({ frameworks }: Pick<Assessment, 'frameworks'>): CitedFile[] {
  return frameworks
    .flatMap(({ requirements }) => requirements)
    .flatMap(({ framework, id, files }) =>
      files.map((file) => ({ ...file, path: `evidence/${framework}/${id}/${file.id}-${file.name}` })),
    );
}

/** Copies the files for a snapshot. All snapshots that cite a file share one copy. */
export async function keepFiles(trx: Database, files: readonly EvidenceFile[]): Promise<void> {
  await inChunks(files, async (chunk) => {
    const ids = chunk.map(({ id }) => id);
    const kept = trx.selectFrom('snapshot_files').where('id', 'in', ids);
    const others = trx
      .selectFrom('compliance_files')
      .select(KEPT_COLUMNS)
      .where('id', 'in', ids)
      .where('id', 'not in', kept.select('id'));
    await trx
      .insertInto('snapshot_files')
      .columns(KEPT_COLUMNS)
      .expression(others)
      .onConflict((conflict) => conflict.doNothing())
      .execute();
    if ((await countOf(kept)) < ids.length)
      throw new ParapetError('An evidence file was removed while the snapshot was taken. Take it again.');
  });
}

/** Undefined for a file that was erased before snapshots kept copies. */
export async function readKeptFile(db: Database, id: string): Promise<Buffer | undefined> {
  const row = await db.selectFrom('snapshot_files').select('content').where('id', '=', id).executeTakeFirst();
  return row && Buffer.from(row.content, 'base64');
}
